import { keepPreviousData, type UseQueryOptions, useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { matcherOf } from '../../shared/text/plain-form.ts';
import { usePeerName } from '../api/peer-names.ts';
import { routeQuery } from '../api/queries.ts';
import { useCanWrite } from '../api/status.ts';
import { useSettledQuery } from '../api/use-settled-query.ts';
import { handlerOf } from '../ui/commands.ts';
import { COMMANDS, type Command, SHORTCUTS } from '../ui/keys.ts';
import { INNER_PLACES, SCREENS } from './navigation.ts';

export interface Choice {
  /** Unique in its section. */
  id: string;
  label: string;
  /** Tells it from others with a like label. */
  detail?: string;
  hint?: Command;
  run: () => unknown;
}

const WAITING_LIMIT = 8;
const FOUND_LIMIT = 5;

function useFound<Reply>(text: string, query: UseQueryOptions<Reply>): Reply | undefined {
  const { data } = useQuery({ ...query, enabled: text !== '', placeholderData: keepPreviousData });
  return text === '' ? undefined : data;
}

function withSimilarity(detail: string, similarity: number | undefined): string {
  return similarity === undefined ? detail : `${detail} · ${similarity.toFixed(2)} similar`;
}

function byOwnWords({
  id,
  title,
  excerpt,
}: {
  id: string;
  title: string;
  excerpt: string | null;
}): Omit<Choice, 'run'> {
  return excerpt ? { id, label: excerpt, detail: title } : { id, label: title };
}

/** What the palette offers for the typed text, by section. A screen with something to search adds a section here. */
export function useChoices(text: string): Record<string, Choice[]> {
  const peerName = usePeerName();
  const navigate = useNavigate();
  const canWrite = useCanWrite();
  const hasWords = matcherOf(text);
  const matches = ({ id, label }: Choice): boolean => id === text || hasWords(label);

  const query = { q: text, limit: FOUND_LIMIT };
  const settled = useSettledQuery(text) ?? '';
  const waiting = useQuery(routeQuery('listProposals', { query: { status: 'pending', limit: -1 } })).data;
  const peers = useFound(text, routeQuery('listPeers', { query }));
  const facts = useFound(
    settled,
    routeQuery('search', { query: { ...query, q: settled, in: 'facts', status: 'all' } }),
  );
  const sessions = useFound(text, routeQuery('listSessions', { query }));
  const messages = useFound(settled, routeQuery('search', { query: { ...query, q: settled, in: 'messages' } }));
  const history = useFound(text, routeQuery('listHistory', { query }));

  return {
    'Go to': [...SCREENS, ...(text === '' ? [] : INNER_PLACES)]
      .map(({ link, ...place }) => ({ ...place, id: place.label, run: () => navigate(link) }))
      .filter(matches),
    Commands: COMMANDS.filter((id) => id !== 'palette' && id !== 'search' && handlerOf(id, canWrite))
      .map((id) => ({ id, label: SHORTCUTS[id].label, hint: id, run: () => handlerOf(id, canWrite)?.() }))
      .filter(matches),
    Peers: (peers?.items ?? []).map(({ id, display_name }) => ({
      id,
      label: display_name,
      detail: id,
      run: () => navigate({ to: '/peers/{-$id}', params: { id } }),
    })),
    'Waiting proposals': (waiting?.items ?? [])
      .map((proposal) => ({
        ...byOwnWords(proposal),
        run: () => navigate({ to: '/review/{-$id}', params: { id: proposal.id } }),
      }))
      .filter((choice) => matches({ ...choice, label: `${choice.label} ${choice.detail ?? ''}` }))
      .slice(0, WAITING_LIMIT),
    Facts: (facts?.items ?? [])
      .filter((hit) => 'status' in hit)
      .map(({ id, content, subject_peer_id, subject_name, status, similarity }) => ({
        id,
        label: content,
        detail: withSimilarity(
          peerName(subject_peer_id, subject_name) + (status === 'active' ? '' : `, ${status}`),
          similarity,
        ),
        run: () => navigate({ to: '/facts/{-$id}', params: { id } }),
      })),
    Sessions: (sessions?.items ?? []).map(({ id, title, platform }) => ({
      id,
      label: title || id,
      detail: platform ?? '',
      run: () => navigate({ to: '/sessions/{-$id}', params: { id } }),
    })),
    Messages: (messages?.items ?? [])
      .filter((hit) => 'speaker' in hit)
      .map(({ id, content, peer_id, speaker, session_id, similarity }) => ({
        id: String(id),
        label: content,
        detail: withSimilarity(peerName(peer_id, speaker), similarity),
        run: () => navigate({ to: '/sessions/{-$id}', params: { id: session_id }, search: { message: String(id) } }),
      })),
    History: (history?.items ?? []).map((entry) => ({
      ...byOwnWords(entry),
      run: () => navigate({ to: '/history/{-$id}', params: { id: entry.id } }),
    })),
  };
}
