import { useQuery } from '@tanstack/react-query';
import { getRouteApi, Link } from '@tanstack/react-router';
import { Archive, UserRoundCheck } from 'lucide-react';
import { type ReactElement, useCallback } from 'react';
import { OWN_CHECK, type Question } from '../../../shared/schemas/questions.ts';
import { formatNumber } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { usePages } from '../../api/pages.ts';
import { usePeerName } from '../../api/peer-names.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCommands } from '../../ui/commands.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { Tabs } from '../../ui/controls/tabs.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { useUndoKey } from '../../ui/last-act.ts';
import { PagedList } from '../../ui/layout/paged-list.tsx';
import { ListRowText, SplitView } from '../../ui/layout/split-view.tsx';
import { Awaited, EmptyState } from '../../ui/layout/states.tsx';
import { useStillHere } from '../../ui/use-still-here.ts';
import { AnswerBadge } from './answer-badge.tsx';
import { QuestionView } from './question-view.tsx';
import './identity-screen.css';

const route = getRouteApi('/identity/{-$id}');

export function IdentityScreen(): ReactElement {
  const { id } = route.useParams();
  const { status } = route.useSearch();
  const navigate = route.useNavigate();
  const open = usePages(['open questions'], (cursor) => call('listQuestions', { query: { cursor } }));
  const answered = usePages(['answered questions'], (cursor) =>
    call('listQuestions', { query: { status: 'answered', cursor } }),
  );
  const shown = status ? answered : open;

  const select = useCallback(
    (next: string | undefined, options?: { replace: boolean }) =>
      void navigate({ to: '/identity/{-$id}', params: { id: next }, search: { status }, ...options }),
    [navigate, status],
  );
  const showTab = (tab: 'open' | 'answered'): void =>
    void navigate({ to: '/identity/{-$id}', params: { id: undefined }, search: tab === 'open' ? {} : { status: tab } });
  useCommands({ nextTab: () => showTab(status ? 'open' : 'answered') });
  useUndoKey();

  const isStillHere = useStillHere();
  async function moveOn(): Promise<void> {
    const questions = open.data ?? [];
    const place = questions.findIndex((question) => question.id === id);
    const next = [...questions.slice(place + 1), ...questions].find((other) => other.id !== id && !other.deferred);
    // Otherwise an emptied list would open its first row, the question that was just answered.
    await open.refetch();
    if (isStillHere()) select(next?.id);
  }

  const list = (
    <PagedList label="Questions" pages={shown} selectedId={id}>
      {(question) => <QuestionRow question={question} status={status} />}
    </PagedList>
  );

  return (
    <SplitView
      title="Identity"
      ids={shown.data?.map((question) => question.id) ?? []}
      selectedId={id}
      onSelect={select}
      queueActions={status ? undefined : null}
      list={
        <Tabs
          label="Questions"
          selected={status ?? 'open'}
          onSelect={showTab}
          tabs={[
            {
              id: 'open',
              label: <>Open {open.total !== undefined && <Badge>{formatNumber(open.total)}</Badge>}</>,
              panel: list,
            },
            { id: 'answered', label: 'Answered', panel: list },
          ]}
        />
      }
    >
      {id === undefined ? (
        shown.data?.length === 0 && <NoQuestions answered={status === 'answered'} />
      ) : (
        <OpenQuestion key={id} id={id} onAnswered={moveOn} onBack={() => select(undefined)} />
      )}
    </SplitView>
  );
}

function QuestionRow({ question, status }: { question: Question; status: 'answered' | undefined }): ReactElement {
  const peerName = usePeerName();
  const { id, peer_name, suggestions, asked_by, asked_by_name, created_at, answered_at } = question;
  const likeliest = question.status === 'open' ? suggestions[0] : undefined;
  const about = asked_by === OWN_CHECK ? question.question : `${asked_by_name} asks`;
  return (
    <Link
      className="list-row"
      to="/identity/{-$id}"
      params={{ id }}
      search={{ status }}
      activeOptions={{ includeSearch: false }}
    >
      <ListRowText
        title={peerName(question.peer_id, peer_name)}
        aside={<RelativeTime timestamp={(status && answered_at) ?? created_at} />}
      >
        <UserText text={likeliest ? `May be ${peerName(likeliest.peer_id, likeliest.name)}` : about} />
        <AnswerBadge question={question} />
      </ListRowText>
    </Link>
  );
}

function OpenQuestion(props: { id: string; onAnswered: () => Promise<void>; onBack: () => void }): ReactElement {
  const { id, ...handlers } = props;
  // The view holds on to the first suggestion that it is given, so that must not come from an earlier visit.
  const query = useQuery({ ...routeQuery('question', { params: { id } }), gcTime: 0 });
  return (
    <Awaited label="the question" query={query}>
      {(question) => <QuestionView question={question} {...handlers} />}
    </Awaited>
  );
}

function NoQuestions({ answered }: { answered: boolean }): ReactElement {
  return answered ? (
    <EmptyState icon={Archive} title="Nothing answered yet">
      <p>Your answers are kept here, and your agents see them the next time they review peers.</p>
    </EmptyState>
  ) : (
    <EmptyState icon={UserRoundCheck} title="No open questions">
      <p>When an unknown account writes, or an agent cannot tell who someone is, you are asked here.</p>
      <Link to="/peers/{-$id}" params={{ id: undefined }}>
        See the peers
      </Link>
    </EmptyState>
  );
}
