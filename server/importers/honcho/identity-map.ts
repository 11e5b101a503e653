import { z } from 'zod';
import { MemdeskError } from '../../../shared/errors.ts';
import { type Peer, peerKindSchema } from '../../../shared/schemas/rows.ts';
import { describeIssues, plainWords } from '../../../shared/text/issues.ts';
import { quoted } from '../../../shared/text/text.ts';

const PREFIX = 'honcho:';

const name = z.string().trim().min(1, 'must not be empty');
const section = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value).nullish();
const identityMapSchema = z.looseObject({
  peers: section(name),
  patterns: section(name),
  display_names: section(name),
  kinds: section(peerKindSchema),
});
const SECTIONS = Object.keys(identityMapSchema.shape);

export function aliasFor(honchoName: string): string {
  return PREFIX + honchoName;
}

/** Which local peer each Honcho name stands for, and what that peer is called. */
export interface IdentityMap {
  peerIdFor(honchoName: string): string | undefined;
  displayNames: Map<string, string>;
  kinds: Map<string, Peer['kind']>;
  /** A warning for each entry that does nothing, given every Honcho name and the id that it got. */
  idleEntries(peerIds: Map<string, string>): string[];
}

function matches(pattern: string, alias: string): boolean {
  return pattern.endsWith('*') ? alias.startsWith(pattern.slice(0, -1)) : alias === pattern;
}

function refuse(errors: string[]): never {
  throw new MemdeskError('invalid', `The identity map cannot be used: ${errors.join('; ')}.`, { errors });
}

function entriesOf<Value>(entries: Record<string, Value> | null | undefined): Map<string, Value> {
  return new Map(Object.entries(entries ?? {}).map(([key, value]) => [key.trim(), value]));
}

/** An entry that could never match is refused, since an import without it would file memories under the wrong peer. */
export function parseIdentityMap(json: unknown): IdentityMap {
  const parsed = identityMapSchema.safeParse(json ?? {}, { error: plainWords });
  if (!parsed.success) refuse(describeIssues(parsed.error, 'map'));
  const [peers, patterns] = [entriesOf(parsed.data.peers), entriesOf(parsed.data.patterns)];
  const [displayNames, kinds] = [entriesOf(parsed.data.display_names), entriesOf(parsed.data.kinds)];

  const errors = [
    ...Object.keys(parsed.data)
      .filter((key) => !SECTIONS.includes(key) && !/^[_$]/.test(key))
      .map((key) => `${quoted(key)} is none of its sections, which are ${SECTIONS.join(', ')}`),
    ...[...peers.keys(), ...patterns.keys()]
      .filter((key) => !key.startsWith(PREFIX) && !(patterns.has(key) && matches(key, PREFIX)))
      .map((key) => `write ${quoted(key)} as ${quoted(aliasFor(key))}`),
    ...[...peers.keys()].filter((key) => key.endsWith('*')).map((key) => `move ${quoted(key)} from peers to patterns`),
    ...[...patterns.keys()]
      .filter((key) => key.slice(0, -1).includes('*'))
      .map((key) => `the pattern ${quoted(key)} may have a * only at its end`),
  ];
  if (errors.length > 0) refuse(errors);

  return {
    displayNames,
    kinds,
    peerIdFor(honchoName) {
      const alias = aliasFor(honchoName);
      return peers.get(alias) ?? [...patterns].find(([pattern]) => matches(pattern, alias))?.[1];
    },
    idleEntries(peerIds) {
      const aliases = [...peerIds.keys()].map(aliasFor);
      const ids = new Set(peerIds.values());
      return [
        ...[...peers.keys(), ...patterns.keys()]
          .filter((key) => !aliases.some((alias) => matches(key, alias)))
          .map((key) => `The identity map names ${quoted(key)}, which matches no peer in Honcho.`),
        ...[...displayNames.keys(), ...kinds.keys()]
          .filter((id) => !ids.has(id))
          .map((id) => `The identity map describes ${quoted(id)}, which is not the local id of any imported peer.`),
      ];
    },
  };
}
