import type { Step } from './step.ts';
import { cardKept } from './store.ts';

const IMPORT = 'import hermes-markdown --source-dir memories';
const NAMED = `${IMPORT} --user-peer ana_b --assistant-peer kit`;

export const MARKDOWN = {
  'memories/USER.md': 'Likes tea.\n§\nLives in Köln,\nby the river.\n§\nLikes tea.\n',
  'memories/MEMORY.md': 'The printer is upstairs.\r\n§\r\nBackups run at night.\r\n',
  'section/USER.md': 'See § 5',
};

const BACKUP = '"store.sqlite-TIME-before-format-6.bak"';
const ALIASES_KEPT = ['user', 'ai'].map(
  (alias) => `peer_aliases[${alias}].source: "hermes-markdown-import" → "builtin"`,
);

export const IMPORTS: Step[] = [
  { run: `${IMPORT} --dry-run --json`, store: null },
  { run: `${IMPORT} --apply --json`, store: null },
  { run: `${NAMED} --dry-run --json`, store: null },
  {
    run: `${NAMED} --user-display-name Ana --assistant-display-name 'Kit II' --session-id moved --apply --no-backup --json`,
    store: null,
  },
  { run: `${NAMED} --apply --no-backup --json`, with: 'a second run', store: null, after: [`${NAMED} --apply --json`] },
  { run: 'import hermes-markdown --source-dir memories/USER.md --user-peer ana --dry-run --json', store: null },
  {
    run: 'import hermes-markdown --source-dir nowhere --user-peer ana --dry-run --json',
    store: null,
    differs: { Wording: ['json.warnings: 4 → 3'] },
  },
  {
    run: 'import hermes-markdown --source-dir section --user-peer ana --dry-run --json',
    store: null,
    differs: {
      Wording: ['json.warnings: reworded'],
      'Section sign': [
        'json.counts.facts: 2 → 1',
        ...['json', 'json.preview'].flatMap((lists) => [
          `${lists}.cards[0].items: ["See", "5"] → ["See § 5"]`,
          `${lists}.facts: [{hermes-md-7fe21280733b5bcd}, {hermes-md-e9faee0afba71ff8}] → [{hermes-md-448dcad890036557}]`,
        ]),
      ],
    },
  },
  {
    run: `${IMPORT} --user-peer noor --assistant-peer pip --apply --json`,
    differs: {
      Backups: [`json.backup_path: "store.sqlite-backup-TIME.sqlite" → ${BACKUP}`],
      'Local edits': [
        'json.warnings: 0 → 1',
        'peers[noor].metadata_json: "{source:hermes-markdown,target:user}" → "{}"',
        'peers[pip].metadata_json: "{source:hermes-markdown,target:memory}" → "{}"',
        ...ALIASES_KEPT,
        ...cardKept('Likes tea.', 'Lives in Köln,\\nby the river.'),
      ],
    },
  },
  {
    run: `${IMPORT} --apply --no-backup --json`,
    differs: {
      Backups: [`json.backup_path: null → ${BACKUP}`],
      'Local edits': [
        ...ALIASES_KEPT,
        'peer_aliases[user].peer_id: "user" → "noor"',
        'peer_aliases[ai].peer_id: "assistant" → "pip"',
      ],
      'Imported peer': [
        'json.warnings: 0 → 1',
        'peers[user]: stored → absent',
        'session_peers[hermes-markdown-import/user]: stored → absent',
        'session_peers[hermes-markdown-import/noor]: absent → stored',
        ...['582214b672a504a0', '666bcdc07a3c4db2'].map(
          (hash) => `facts[hermes-md-${hash}].subject_peer_id: "user" → "noor"`,
        ),
        'cards[user/assistant]: stored → absent',
        'cards[noor/assistant]: absent → stored',
      ],
    },
  },
];
