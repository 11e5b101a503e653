import { MemdeskError } from '../../../../shared/errors.ts';
import type { Caller, Conversation } from '../../../agent/caller.ts';
import { isSharedChat } from '../../../review/identity/whose-turn.ts';
import type { Store } from '../../../store/store.ts';
import { type PrivateChat, privateChatOf, setPrivateChat } from '../../../store/tables/memos.ts';
import { aliasesOf, ownerIds } from '../../../store/tables/peers.ts';

const PHONE_NUMBER = /^\+\d{7,15}$/;

/**
 * The ids of one-to-one chats that "hermes send" takes as they are. It looks any other up by name, and may then fall
 * back to the home channel, which can be a group. Slack's group messages are reported as "dm", but begin with C or G.
 */
const DIRECT_IDS = new Map([
  ['telegram', /^\d+$/],
  ['discord', /^\d+$/],
  ['slack', /^D[A-Z\d]{8,}$/],
  ['signal', PHONE_NUMBER],
  ['whatsapp', /^(\+\d{7,15}|\d+@(s\.whatsapp\.net|lid))$/],
  ['sms', PHONE_NUMBER],
  ['matrix', /^![\w.:=+/-]+$/],
  ['email', /^[\w.%+-]+@[a-z\d.-]+\.[a-z]{2,}$/i],
]);

export const targetOf = ({ platform, chat_id }: PrivateChat): string => `${platform}:${chat_id}`;

/** For any account, since the person may say only later which one is theirs. Call it inside a write. */
export function notePrivateChat(store: Store, { user, isUnattended }: Caller, conversation: Conversation): void {
  const { platform, user_id, chat_id, chat_type, hermes_home: home, hermes_python: python } = conversation;
  if (isUnattended || !chat_id || !home || !chat_type || isSharedChat(chat_type)) return;
  // Someone else has written into this conversation.
  if (user.alias !== `${platform}:${user_id}`) return;
  setPrivateChat(store, user.alias, { platform, chat_id, home, python, at: store.now() });
}

/** The private chat in which an owner last wrote, or why there is none. */
export function ownersChat(store: Store): PrivateChat | MemdeskError {
  const lacking = (message: string): MemdeskError => new MemdeskError('not_found', message);
  const owners = ownerIds(store);
  if (owners.length === 0)
    return lacking(`Nobody is marked as the owner. Open your own page under Peers, and choose "That's me".`);
  const accounts = owners.flatMap((id) => aliasesOf(store, id)).filter(({ verified }) => verified);
  const chats = accounts
    .flatMap(({ alias }) => privateChatOf(store, alias) ?? [])
    .sort((a, b) => b.at.localeCompare(a.at));
  const reachable = chats.find(({ platform, chat_id }) => DIRECT_IDS.get(platform)?.test(chat_id));
  if (reachable) return reachable;
  return lacking(
    chats[0]
      ? `Hermes cannot be trusted to send to your chat on ${chats[0].platform} alone. Write to your agent once on one of these: ${[...DIRECT_IDS.keys()].join(', ')}.`
      : 'No private chat of yours is known yet. Send your agent one direct message, from an account that is verified as yours.',
  );
}
