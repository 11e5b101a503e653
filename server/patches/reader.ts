import { z } from 'zod';
import { type PatchType, patchSchemaName } from '../../shared/patch-types.ts';
import type { Fact, Message, Pair, Peer, Session } from '../../shared/schemas/rows.ts';
import { describeIssues, plainWords } from '../../shared/text/issues.ts';
import { isObject } from '../../shared/text/read-json.ts';
import { quoted } from '../../shared/text/text.ts';
import type { Store } from '../store/store.ts';
import { getFact } from '../store/tables/facts.ts';
import { getMessage } from '../store/tables/messages.ts';
import { resolvePeer } from '../store/tables/peers.ts';
import { getSession, wasHeardBy } from '../store/tables/sessions.ts';
import { unknownPeerMessage } from '../store/tables/unknown-names.ts';
import { keysOf, misspeltKey, typesWith } from './keys.ts';

/** A sound part of a patch, and its path for use in an error. */
export interface Entry<T> {
  at: string;
  value: T;
}

export interface Problems {
  errors: string[];
  warnings: string[];
}

export const peerName = z.string().min(1, 'must not be blank');

/**
 * Reads a patch one part at a time and carries on past a bad part, so that its author hears of every error at once.
 * Compilers look rows up through it: to an agent, one that it may not read does not exist.
 */
export class PatchReader {
  constructor(
    readonly store: Store,
    private readonly patch: Record<string, unknown>,
    type: PatchType,
    private readonly problems: Problems,
    private readonly agentId: string | undefined,
    private readonly prefix = '',
  ) {
    const schema = patch.schema ?? patchSchemaName(type);
    if (schema !== patchSchemaName(type))
      this.fail(`schema must be ${patchSchemaName(type)}, not ${JSON.stringify(schema).slice(0, 80)}`);
    for (const key of Object.keys(patch)) {
      const owners = typesWith(key);
      if (owners.length === 0) this.unknownKey(key, keysOf(type), '');
      else if (!owners.includes(type))
        this.fail(`${key} belongs to a ${owners.join(' or ')} patch, and this is a ${type} patch`);
    }
  }

  fail(error: string): undefined {
    this.problems.errors.push(this.prefix + error);
  }

  /** `undefined` if the value does not fit the schema. */
  field<T>(key: string, schema: z.ZodType<T>): T | undefined {
    return this.parse(key, this.patch[key], schema);
  }

  /** The sound entries of a list, which may be left out. */
  list<T>(key: string, schema: z.ZodType<T>): Entry<T>[] {
    return (this.field(key, z.array(z.unknown()).optional()) ?? []).flatMap((raw, index) => {
      const at = `${key}[${index}]`;
      const value = this.parse(at, raw, schema);
      return value === undefined ? [] : [{ at, value }];
    });
  }

  /** A reader for a patch inside this one. */
  inner(key: string, type: PatchType): PatchReader | undefined {
    const patch = this.field(key, z.record(z.string(), z.unknown(), { error: 'is required, as an object' }));
    const { base_card, allow_empty } = this.patch;
    return (
      patch &&
      new PatchReader(this.store, { base_card, allow_empty, ...patch }, type, this.problems, this.agentId, `${key}: `)
    );
  }

  peer(at: string, name: string | undefined): Peer | undefined {
    if (name === undefined) return undefined;
    return resolvePeer(this.store, name) ?? this.fail(`${at}: ${unknownPeerMessage(this.store, name)}`);
  }

  peerField(key: string): Peer | undefined {
    return this.peer(key, this.field(key, peerName));
  }

  pair(): Pair | undefined {
    const [subject, observer] = [this.peerField('subject_peer_id'), this.peerField('observer_peer_id')];
    return subject && observer && { subject_peer_id: subject.id, observer_peer_id: observer.id };
  }

  session(id: string): Session | undefined {
    return this.mayHear(id) ? getSession(this.store, id) : undefined;
  }

  message(id: number): Message | undefined {
    const message = getMessage(this.store, id);
    return message && this.mayHear(message.session_id) ? message : undefined;
  }

  fact(id: string): Fact | undefined {
    const fact = getFact(this.store, id);
    return this.agentId === undefined || fact?.observer_peer_id === this.agentId ? fact : undefined;
  }

  /** Joins what each key gave, in the order that the patch has its keys. */
  inOrder<T>(byKey: Record<string, T[]>): T[] {
    return Object.keys(this.patch).flatMap((key) => (Object.hasOwn(byKey, key) ? (byKey[key] ?? []) : []));
  }

  private mayHear(sessionId: string): boolean {
    return this.agentId === undefined || wasHeardBy(this.store, sessionId, this.agentId);
  }

  private parse<T>(at: string, raw: unknown, schema: z.ZodType<T>): T | undefined {
    const shape = shapeOf(schema);
    if (shape && isObject(raw)) {
      for (const key of Object.keys(raw)) if (!shape.includes(key)) this.unknownKey(key, shape, `${at}.`);
    }
    const result = schema.safeParse(raw, { error: plainWords });
    for (const error of result.error ? describeIssues(result.error, at) : []) this.fail(error);
    return result.data;
  }

  /** A near miss is an error, because ignoring it would silently drop what its author meant. */
  private unknownKey(key: string, known: string[], path: string): void {
    const meant = misspeltKey(key, known);
    if (meant) this.fail(`${path}${key} is not a known key: did you mean ${meant}?`);
    else this.problems.warnings.push(`${this.prefix}The unknown key ${quoted(path + key)} was ignored.`);
  }
}

function shapeOf(schema: z.core.$ZodType): string[] | undefined {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return shapeOf(schema.unwrap());
  return schema instanceof z.ZodObject ? Object.keys(schema.shape) : undefined;
}
