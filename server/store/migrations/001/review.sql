CREATE TABLE desk_settings (
  key        TEXT PRIMARY KEY,
  value_json TEXT NOT NULL
);

-- Proposals

CREATE TABLE desk_proposals (
  seq                INTEGER PRIMARY KEY AUTOINCREMENT,
  id                 TEXT GENERATED ALWAYS AS ('p' || seq) STORED UNIQUE,
  status             TEXT NOT NULL,
  revision           INTEGER NOT NULL DEFAULT 1,
  type               TEXT NOT NULL,
  title              TEXT NOT NULL,
  author             TEXT NOT NULL,
  via                TEXT NOT NULL,
  reason             TEXT,
  created_at         TEXT NOT NULL,
  decided_at         TEXT,
  decision_reason    TEXT,
  history_id         TEXT,
  window_session_id  TEXT,
  window_observer_id TEXT,
  window_from        INTEGER,
  window_to          INTEGER,
  warnings_json      TEXT NOT NULL,
  question_ids_json  TEXT NOT NULL,
  context_json       TEXT NOT NULL DEFAULT '[]',
  patch_json         TEXT NOT NULL
);
CREATE INDEX desk_proposals_status ON desk_proposals (status, decided_at);
CREATE INDEX desk_proposals_window ON desk_proposals (window_session_id) WHERE window_session_id IS NOT NULL;

CREATE TABLE desk_changes (
  proposal_id       TEXT NOT NULL,
  position          INTEGER NOT NULL,
  decision          TEXT NOT NULL DEFAULT 'accept',
  change_json       TEXT NOT NULL,
  proposed_json     TEXT,
  alternatives_json TEXT NOT NULL DEFAULT '[]',
  PRIMARY KEY (proposal_id, position)
);

-- What was asked and is either waiting or was turned down, so that it is not asked again.
CREATE TABLE desk_asks (
  proposal_id      TEXT NOT NULL,
  position         INTEGER NOT NULL,
  fingerprint      TEXT NOT NULL,
  outcome          TEXT NOT NULL DEFAULT 'pending',
  op               TEXT NOT NULL,
  subject_peer_id  TEXT,
  observer_peer_id TEXT,
  target           TEXT,
  text             TEXT NOT NULL,
  evidence_json    TEXT NOT NULL
);
CREATE INDEX desk_asks_fingerprint ON desk_asks (fingerprint);
CREATE INDEX desk_asks_proposal ON desk_asks (proposal_id, position);
CREATE INDEX desk_asks_pair ON desk_asks (observer_peer_id, subject_peer_id, outcome);
CREATE INDEX desk_asks_target ON desk_asks (target) WHERE target IS NOT NULL;

-- Who is who

CREATE TABLE desk_questions (
  id                     TEXT PRIMARY KEY,
  peer_id                TEXT NOT NULL,
  peer_name              TEXT NOT NULL,
  question               TEXT NOT NULL,
  suggested_aliases_json TEXT NOT NULL,
  asked_by               TEXT NOT NULL,
  created_at             TEXT NOT NULL,
  answer                 TEXT,
  answer_peer_id         TEXT,
  answered_at            TEXT,
  history_id             TEXT
);

CREATE TABLE desk_peer_marks (
  peer_id TEXT PRIMARY KEY,
  owner   INTEGER NOT NULL DEFAULT 0,
  settled INTEGER NOT NULL DEFAULT 0
);

-- Two peers that a person has said are different people.
CREATE TABLE desk_distinct_peers (
  id            TEXT PRIMARY KEY,
  peer_id       TEXT NOT NULL,
  other_peer_id TEXT NOT NULL
);

-- History

CREATE TABLE desk_history (
  seq             INTEGER PRIMARY KEY AUTOINCREMENT,
  id              TEXT GENERATED ALWAYS AS ('h' || seq) STORED UNIQUE,
  kind            TEXT NOT NULL,
  title           TEXT NOT NULL,
  actor           TEXT NOT NULL,
  author          TEXT,
  via             TEXT NOT NULL,
  reason          TEXT,
  proposal_id     TEXT,
  undoes          TEXT,
  undone_by       TEXT,
  incomplete      INTEGER NOT NULL DEFAULT 0,
  erased          INTEGER NOT NULL DEFAULT 0,
  created_at      TEXT NOT NULL,
  last_message_id INTEGER NOT NULL,
  peers_json      TEXT NOT NULL,
  notes_json      TEXT NOT NULL DEFAULT '[]',
  changes_json    TEXT NOT NULL
);
CREATE INDEX desk_history_created ON desk_history (created_at);

-- One row that an entry wrote. A missing side is an insert or a delete.
CREATE TABLE desk_edits (
  seq         INTEGER PRIMARY KEY,
  history_id  TEXT NOT NULL,
  table_name  TEXT NOT NULL,
  key_json    TEXT NOT NULL,
  before_json TEXT,
  after_json  TEXT
);
CREATE INDEX desk_edits_entry ON desk_edits (history_id);
CREATE INDEX desk_edits_fact ON desk_edits (key_json) WHERE table_name = 'facts';

-- The messages that an import added, as runs of ids.
CREATE TABLE desk_imported_messages (
  history_id TEXT NOT NULL,
  to_id      INTEGER NOT NULL,
  from_id    INTEGER NOT NULL,
  PRIMARY KEY (history_id, to_id)
) WITHOUT ROWID;

-- Each card as its source last had it, which tells the source's changes from a person's.
CREATE TABLE desk_imported_cards (
  id         TEXT PRIMARY KEY,
  lines_json TEXT NOT NULL
);

-- What the base tables have no column for

CREATE TABLE desk_fact_notes (
  fact_id           TEXT PRIMARY KEY,
  confidence_stated INTEGER,
  provenance_json   TEXT
);

CREATE TABLE desk_windows (
  id               TEXT PRIMARY KEY,
  session_id       TEXT NOT NULL,
  observer_peer_id TEXT NOT NULL,
  from_message_id  INTEGER NOT NULL,
  to_message_id    INTEGER NOT NULL
);
CREATE INDEX desk_windows_session ON desk_windows (session_id);

CREATE TABLE desk_summary_observers (
  summary_id       TEXT PRIMARY KEY,
  observer_peer_id TEXT NOT NULL
);

CREATE TABLE desk_message_aliases (
  message_id INTEGER PRIMARY KEY,
  alias      TEXT NOT NULL
);
