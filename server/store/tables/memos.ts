import type { CodingHost } from '../../../shared/coding-hosts.ts';
import { parseOwn } from '../query.ts';
import type { Store } from '../store.ts';

// Small things that agents' processes must agree on, such as when the owner was last reminded.

export function getMemo<T>(store: Store, key: string): T | undefined {
  const [json] = store.column<string>('SELECT value_json FROM desk_memos WHERE key = ?', key);
  return json === undefined ? undefined : parseOwn<T>(json);
}

export function setMemo(store: Store, key: string, value: unknown): void {
  store.run(
    'INSERT INTO desk_memos VALUES (?, ?) ON CONFLICT DO UPDATE SET value_json = excluded.value_json',
    key,
    JSON.stringify(value),
  );
}

/** When one of the host's hooks last ran. */
export function hostContact(store: Store, host: CodingHost): string | null {
  return getMemo<string>(store, `contact with ${host}`) ?? null;
}

export function noteHostContact(store: Store, host: CodingHost, at: string): void {
  setMemo(store, `contact with ${host}`, at);
}

export function hermesHomes(store: Store): string[] {
  return store.column<string>('SELECT DISTINCT home FROM desk_hermes_homes ORDER BY home');
}

/** The folder of the Hermes profile that last ran as this agent. */
export function hermesHomeOf(store: Store, agentId: string): string | undefined {
  return store.column<string>('SELECT home FROM desk_hermes_homes WHERE agent_id = ?', agentId)[0];
}

export function noteHermesHome(store: Store, agentId: string, home: string): void {
  if (hermesHomeOf(store, agentId) === home) return;
  store.run(
    'INSERT INTO desk_hermes_homes VALUES (?, ?) ON CONFLICT DO UPDATE SET home = excluded.home',
    agentId,
    home,
  );
}

/** Where an account last wrote to Hermes with nobody else listening. */
export interface PrivateChat {
  platform: string;
  chat_id: string;
  /** Of the profile that it wrote to, whose bot alone can answer there. */
  home: string;
  /** The Python that ran that Hermes. */
  python?: string | undefined;
  at: string;
}

/** Begins the key of a memo, and the account follows. */
export const PRIVATE_CHAT = 'private chat of ';

export function privateChatOf(store: Store, account: string): PrivateChat | undefined {
  return getMemo<PrivateChat>(store, PRIVATE_CHAT + account);
}

export function setPrivateChat(store: Store, account: string, chat: PrivateChat): void {
  setMemo(store, PRIVATE_CHAT + account, chat);
}
