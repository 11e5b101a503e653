import { readDate } from '../../../shared/dates.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import { type Fact, pairOf } from '../../../shared/schemas/rows.ts';
import { GLOBAL } from '../../../shared/schemas/sharing.ts';
import { quoted } from '../../../shared/text/text.ts';
import { startOfNew } from '../../review/ops/dating.ts';
import { requireTeam } from '../../review/sharing/names.ts';
import type { Store } from '../../store/store.ts';
import { factsEverIn, receiptOf, validitiesTaken, wordingDigest } from '../../store/tables/bundles.ts';
import { getFacts } from '../../store/tables/facts.ts';
import { factsSharedWith } from '../../store/tables/grants.ts';
import { allPeers } from '../../store/tables/peers.ts';
import { allTeams } from '../../store/tables/teams.ts';
import { isToCome, periodOf, validityOf } from '../../store/tables/validity.ts';
import { BUNDLE_SCHEMA, DATED_SCHEMA, type FactLine, type Header, type Line, type WithdrawalLine } from './format.ts';
import { originOf } from './origin.ts';

function requireShare(store: Store, text: string): string {
  const [word = '', ...rest] = text.split(':');
  const kind = word.trim().toLowerCase();
  if (kind === GLOBAL && rest.length === 0) return GLOBAL;
  if (kind === 'team' || kind === 'project') return requireTeam(store, kind, rest.join(':').trim());
  throw new MemdeskError('invalid', `A bundle cannot be made for ${quoted(text)}. Use team:ID, project:ID or global.`);
}

/** An exact time, so that it is the same in every zone. */
function learnedAt(store: Store, fact: Fact): string {
  const [created, said] = [readDate(String(fact.created_at)), startOfNew(store, fact)];
  return created && created < said ? created : said;
}

function factLine(store: Store, share: string, fact: Fact): FactLine {
  const receipt = receiptOf(store, fact.id, share);
  const taken = validitiesTaken(store, fact.id);
  return {
    type: 'fact',
    id: fact.id,
    ...pairOf(fact),
    kind: fact.kind,
    content: fact.content,
    // The Python package stores any number.
    confidence: Math.min(1, Math.max(0, fact.confidence || 0)),
    ...validityOf(store, fact.id),
    learned_at: learnedAt(store, fact),
    ...(taken.length > 0 && { taken }),
    ...(receipt && { base: wordingDigest(receipt) }),
    ...(receipt?.origin && { relayed: true }),
  };
}

function withdrawalLines(store: Store, share: string, granted: Fact[]): WithdrawalLine[] {
  const everReceived = factsEverIn(store, 'desk_received', share);
  const line = (type: WithdrawalLine['type'], id: string): WithdrawalLine => {
    const receipt = receiptOf(store, id, share);
    // With no receipt left, the import was undone, and the fact was never this store's to revoke.
    const relayed = receipt ? receipt.withdrawn : everReceived.has(id);
    const end = type === 'superseded' && periodOf(store, id).valid_until;
    return { type, id, ...(end && { valid_until: end }), ...(relayed ? { relayed: true } : {}) };
  };
  const held = new Set(granted.map(({ id }) => id));
  const revoked = [...factsEverIn(store, 'desk_grants', share)].filter((id) => !held.has(id));
  return [
    ...revoked.map((id) => line('revoked', id)),
    ...granted.flatMap(({ id, status }) => (status === 'retracted' || status === 'superseded' ? line(status, id) : [])),
  ];
}

/** The bundle of one share, a value for each line. It only reads. */
export function bundleLines(store: Store, shareText: string, now = new Date()): [Header, ...Line[]] {
  return store.read(() => {
    const share = requireShare(store, shareText);
    const granted = getFacts(store, factsSharedWith(store, share));
    const facts = granted.filter(({ status }) => status === 'active').map((fact) => factLine(store, share, fact));
    const named = new Set(facts.flatMap((fact) => [fact.subject_peer_id, fact.observer_peer_id]));
    const peers = allPeers(store)
      .filter(({ id }) => named.has(id))
      .map(({ id, display_name, kind }): Line => ({ type: 'peer', id, display_name, kind }));
    const lines = [...peers, ...facts, ...withdrawalLines(store, share, granted)];
    const needsDates = facts.some(({ valid_from, valid_until }) => valid_until || isToCome(store, valid_from));
    const header: Header = {
      schema: needsDates ? DATED_SCHEMA : BUNDLE_SCHEMA,
      share,
      team_id: allTeams(store).find((team) => team.share === share)?.team_id ?? null,
      origin: originOf(store),
      exported_at: now.toISOString(),
      lines: lines.length,
    };
    return [header, ...lines];
  });
}
