import { CARD, HOUSEHOLD, PAIR } from './household.ts';
import type { StoreDescription } from './python-package.ts';

const account = (id: string, display_name: string) => ({ id, display_name, kind: 'human' }) as const;

/** The household, and two accounts that nobody has identified. The first has the same Telegram id as Noor. */
export const WITH_STRANGERS: StoreDescription = {
  ...HOUSEHOLD,
  peers: [...(HOUSEHOLD.peers ?? []), account('honcho-5001', 'clay_n'), account('telegram-7002', '7002')],
  aliases: [
    { alias: 'telegram:5001', peer_id: 'noor', source: 'telegram', verified: true },
    { alias: 'honcho:5001', peer_id: 'honcho-5001', source: 'honcho' },
    { alias: 'telegram:7002', peer_id: 'telegram-7002', source: 'telegram' },
  ],
  sessions: [...(HOUSEHOLD.sessions ?? []), { id: 'old', platform: 'honcho' }],
  messages: [
    ...(HOUSEHOLD.messages ?? []),
    { session_id: 'old', peer_id: 'honcho-5001', role: 'user', content: 'The <b>glaze</b> cracked again.' },
  ],
  facts: [
    ...(HOUSEHOLD.facts ?? []),
    { ...PAIR, subject_peer_id: 'honcho-5001', content: 'Noor lives in Utrecht.', status: 'active' },
    { ...PAIR, subject_peer_id: 'honcho-5001', content: 'Mixes her own glazes', status: 'active' },
  ],
  cards: [
    { ...PAIR, items: CARD },
    { ...PAIR, subject_peer_id: 'honcho-5001', items: ['Fires stoneware'] },
  ],
};
