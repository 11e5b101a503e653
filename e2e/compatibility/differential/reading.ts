import { PAIR } from '../../support/household.ts';
import { alike, type Step } from './step.ts';
import { REFUSED, USER } from './store.ts';

export const LISTS: Step[] = [
  ...alike(
    'peers --json',
    'aliases --json',
    'sessions --json',
    'cards --json',
    'cards --peer user --observer emil --json',
    'cards --limit 1 --json',
    'messages --json',
    'messages --session chat --peer user --limit 1 --json',
    'messages --limit -1 --json',
    'facts --json',
    `facts ${USER} --status candidate --limit 3 --json`,
    `facts --status '' --json`,
    'facts --limit 0 --json',
    `facts --peer '' --json`,
    'facts --pe=noor --obs ai --stat=retracted --lim 5 --js',
    'messages --s chat --l 2 --json',
    'cards --peer emil',
  ),
  { run: 'peers', differs: { 'Text output': ['text: another layout'] } },
  { run: 'facts --peer nor --json', differs: { 'Unknown name': [REFUSED] } },
  { run: 'messages --session nowhere --json', differs: { 'Unknown name': [REFUSED] } },
  { run: 'facts --status bogus --json', differs: { 'Unknown status': [REFUSED] } },
  { run: 'facts --status all --limit 1 --json', differs: { 'Unknown status': ['json: [] → [{five}]'] } },
];

export const USAGE: Step[] = [
  ...[
    'bogus',
    'peers --bogus',
    'peers extra',
    'facts --limit many',
    'facts --limit 1.5',
    'facts --peer',
    'search',
    'fact',
    'import',
    'context --peer user',
    `context ${USER} --json`,
    'maintenance --dry-run --apply',
    `card-review-packet ${USER} --max 1`,
    'alias add x --peer user --confidence high',
  ].map((run) => ({ run, exits: 2 })),
  ...[
    'maintenance --json',
    'apply-patch missing.json --dry-run',
    'fact retract nothing',
    'import hermes-markdown --json',
    'reflection-packet --session nowhere --observer ai',
    'alias add x --peer nobody',
    'fact add x --peer nobody --observer ai',
  ].map((run) => ({ run, exits: 1 })),
  { run: 'apply-patch file.json --apply', with: 'broken JSON', file: '{"a":', exits: 1 },
  { run: 'peers --json', with: 'no store', store: null, exits: 1 },
  {
    run: 'peers --json',
    with: 'a newer store',
    store: `UPDATE meta SET value = '2'`,
    differs: { 'Newer store': [REFUSED] },
  },
  ...alike(
    'facts --s candidate --json',
    'consolidate --peer emil --observer ai --pr --dry-run --json',
    'maintenance --d --json',
    'reflection-maintenance --observer ai --max 5 --json',
  ),
];

export const RECALL: Step[] = [
  ...alike(
    'search canal --json',
    'search CAFE --peer user --limit 1 --json',
    'search utrecht --peer emil --json',
    'search bees --json',
    `search '' --json`,
    `search '"canal* OR -(' --json`,
    'context --peer emil --observer ai',
    'context --peer telegram:5 --observer ai --session group',
    'context --peer pip --observer pip',
    `context ${USER}`,
    `context ${USER} --session chat --query canal`,
  ),
  { run: 'search prefer --json', differs: { Search: ['json: [] → [{cafe}]'] } },
  { run: `search 'the ferry' --json`, differs: { Search: ['json: [{cafe}] → []'] } },
  { run: `context ${USER} --session nowhere` },
  { run: 'context --peer nobody --observer ai', differs: { 'Unknown name': [REFUSED] } },
  {
    run: 'context --peer emil --observer ai --session chat',
    differs: {
      'Summary in the context': [
        'line: ## Current session summary → absent',
        'line: - Studio news. (covered=1-1, model=m) → absent',
      ],
    },
  },
  {
    run: `context ${USER} --query canal`,
    with: 'more facts than fit',
    store: { facts: [1, 2, 3, 4, 5, 6, 7, 8].map((n) => ({ id: `n${n}`, ...PAIR, content: `Note ${n}` })) },
  },
  {
    run: `context ${USER}`,
    with: 'a heading in a card line',
    store: { cards: [{ ...PAIR, items: ['One\n## Two'] }] },
    differs: {
      'Text in the context': ['line: - One → absent', 'line: ## Two → absent', 'line: absent → - One \\#\\# Two'],
    },
  },
];

export const PACKETS: Step[] = [
  ...alike(
    `consolidation-packet ${USER} --json`,
    `consolidation-packet ${USER} --max-active 1 --max-candidates 2 --json`,
    `candidate-review-packet ${USER} --json`,
    `candidate-review-packet ${USER} --source honcho-api-conclusion --limit 1 --json`,
    `candidate-review-packet ${USER} --limit -1 --json`,
    `card-review-packet ${USER} --json`,
    `card-review-packet ${USER} --max-a 0 --max-c -1 --json`,
    `honcho-migration-review-packet ${USER} --json`,
    `honcho-migration-review-packet ${USER} --source manual --max-active 1 --max-candidates 1 --json`,
    'peer-review-packet --json',
    'peer-review-packet --limit 1 --json',
    'reflection-packet --session chat --observer ai --json',
    'reflection-packet --session chat --observer ai --since-message-id 0 --max-messages 2 --json',
    'reflection-packet --session group --observer ai --max-messages -1 --json',
    'reflection-packet --session empty --observer ai --json',
    'reflection-maintenance --observer ai --json',
    'reflection-maintenance --observer ai --min-messages 3 --max-messages 2 --json',
  ),
  {
    run: 'reflection-maintenance --observer ai --min-messages 0 --json',
    differs: {
      'Sessions that are due': [
        'json.counts.packets: 3 → 2',
        'json.packets: [{empty}, {group}, {chat}] → [{group}, {chat}]',
      ],
    },
  },
  {
    run: 'peer-review-packet --limit -1 --json',
    differs: {
      'Negative limit': [
        'json.unverified_peers: [{telegram-5}] → [{telegram-5}, {honcho-noor}]',
        'json.candidate_canonical_peers: [{emil}, {noor}] → [{emil}, {noor}, {pip}]',
      ],
    },
  },
  {
    run: 'peer-review-packet --json',
    with: 'an unverified alias of a known person',
    store: { aliases: [{ alias: 'honcho:Emil', peer_id: 'emil' }] },
    differs: { 'Peers under review': ['json.candidate_canonical_peers: [{noor}, {pip}] → [{emil}, {noor}, {pip}]'] },
  },
  {
    run: 'peer-review-packet --json',
    with: 'a new Discord account',
    store: {
      peers: [{ id: 'discord-42', display_name: '42', kind: 'human' }],
      aliases: [{ alias: 'discord:42', peer_id: 'discord-42', source: 'discord', verified: true }],
    },
    differs: {
      'Peers under review': [
        'json.unverified_peers: [{telegram-5}, {honcho-noor}] → [{discord-42}, {telegram-5}, {honcho-noor}]',
        'json.candidate_canonical_peers: [{discord-42}, {emil}, {noor}, {pip}] → [{emil}, {noor}, {pip}]',
      ],
    },
  },
  {
    run: 'reflection-maintenance --observer ai --json',
    with: 'a short session that is over',
    store: `UPDATE messages SET created_at = '2024-02-01 00:00:00' WHERE session_id = 'group'`,
    differs: {
      'Sessions that are due': [
        'json.counts.packets: 0 → 1',
        'json.counts.unreflected_messages: 0 → 3',
        'json.packets: [] → [{group}]',
      ],
    },
  },
];
