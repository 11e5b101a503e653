import type { Suggestion } from '../../../shared/schemas/questions.ts';
import { lightForm, plural, quoted } from '../../../shared/text/text.ts';
import { cached } from '../../store/cached.ts';
import type { Store } from '../../store/store.ts';
import { distinctFrom, resolvePeer } from '../../store/tables/peers.ts';
import { sharedSessionCounts } from '../../store/tables/sessions.ts';
import { GENERIC_NAMES, namesOnCards, tellingWords } from './names.ts';
import { allStandings, type Standing } from './standing.ts';

// Every signal is an exact match. Similar spelling is none: "Roman" is not "Oman", nor 5001 the same as 5007.

const MOST_SUGGESTED = 5;

interface Traits {
  standing: Standing;
  /** Each account's id without its platform, with the alias that it came from. */
  accounts: Map<string, string>;
  /** Its display name and the name on its card, by their light forms. */
  names: Map<string, string>;
  nameParts: Set<string>;
}

interface Signal {
  weight: number;
  reason: string;
}

function traitsOf(standing: Standing, nameOnCard = ''): Traits {
  const accounts = standing.aliases
    .filter(({ alias }) => alias.includes(':'))
    .map(({ alias }) => [alias.slice(alias.indexOf(':') + 1).toLowerCase(), alias] as const)
    .filter(([id]) => !GENERIC_NAMES.has(id));
  const words = (text: string): string[] => tellingWords(standing, text);
  const names = [nameOnCard, standing.peer.display_name].filter((name) => words(name).length > 0);
  const parts = [...names, ...accounts.map(([id]) => id.replace(/@[^@]*$/, ''))].flatMap(words);
  return {
    standing,
    accounts: new Map(accounts),
    names: new Map(names.map((name) => [lightForm(name), name])),
    nameParts: new Set(parts.filter((part) => /^\p{L}{3,}$/u.test(part))),
  };
}

const allTraits = cached('any write', (store, agentId: string | undefined) => {
  const names = namesOnCards(store, agentId);
  return allStandings(store).map((standing) => traitsOf(standing, names.get(standing.peer.id)));
});

function likenessSignals(ours: Traits, theirs: Traits): Signal[] {
  const signals: Signal[] = [];
  const account = [...ours.accounts].find(([id]) => theirs.accounts.has(id));
  if (account)
    signals.push({ weight: 8, reason: `${account[1]} has the same id as ${theirs.accounts.get(account[0])}.` });
  const part = [...ours.nameParts].find((word) => theirs.nameParts.has(word));
  const name = [...theirs.names].find(([form]) => ours.names.has(form))?.[1];
  if (name) {
    const isOnCard = [ours, theirs].some(({ standing }) => lightForm(standing.peer.display_name) !== lightForm(name));
    signals.push({ weight: 4, reason: `Both are called ${quoted(name)}${isOnCard ? ', going by a card' : ''}.` });
  } else if (part) signals.push({ weight: 2, reason: `Both names contain ${quoted(part)}.` });
  return signals;
}

/**
 * Who the peer may be, likeliest first, leaving out anyone that a person has ruled out.
 * An agent is told only what its own cards and conversations show.
 */
export function suggestionsFor(
  store: Store,
  peerId: string,
  suggestedAliases: readonly string[],
  agentId?: string,
): Suggestion[] {
  const everyone = allTraits(store, agentId);
  const ours = everyone.find(({ standing }) => standing.peer.id === peerId);
  if (!ours) return [];
  const ruledOut = new Set([peerId, ...distinctFrom(store, peerId)]);
  const suggested = new Set(suggestedAliases.map((name) => resolvePeer(store, name)?.id));
  const shared = sharedSessionCounts(store, peerId, agentId);

  const ranked = everyone.flatMap((theirs) => {
    const { id, display_name, kind } = theirs.standing.peer;
    if (ruledOut.has(id)) return [];
    const isSameKind = kind === ours.standing.peer.kind;
    const sessions = isSameKind ? (shared.get(id) ?? 0) : 0;
    // An imported agent shares no name or session with its successor, who reads none of its memory until they are one.
    const isOurAgent = isSameKind && kind === 'ai' && ours.standing.provisional && !theirs.standing.provisional;
    const signals = [
      ...(isOurAgent ? [{ weight: 1, reason: 'It is an agent of this store.' }] : []),
      ...(suggested.has(id) ? [{ weight: 6, reason: 'The agent suggested it.' }] : []),
      ...(isSameKind ? likenessSignals(ours, theirs) : []),
      ...(sessions > 0 ? [{ weight: 1, reason: `Both took part in ${plural(sessions, 'session')}.` }] : []),
    ].sort((a, b) => b.weight - a.weight);
    // Among equals, someone whom a person has named is the better guess.
    const weight = signals.reduce((total, signal) => total + signal.weight, theirs.standing.provisional ? 0 : 0.5);
    return signals.length > 0
      ? [{ weight, peer_id: id, name: display_name, reason: signals.map(({ reason }) => reason).join(' ') }]
      : [];
  });
  return ranked
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_SUGGESTED)
    .map(({ weight: _weight, ...suggestion }) => suggestion);
}
