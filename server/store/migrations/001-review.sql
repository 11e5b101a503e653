-- Memdesk's own tables. hermes-local-memory reads this schema too, with a SQLite as old as 3.35.
-- Nothing here has a foreign key to that package's tables, so nothing here can make its writes fail.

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

-- Agents

CREATE TABLE desk_injections (
  seq              INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id       TEXT NOT NULL,
  subject_peer_id  TEXT NOT NULL,
  observer_peer_id TEXT NOT NULL,
  whole            INTEGER NOT NULL,
  reply_id         INTEGER,
  created_at       TEXT NOT NULL,
  query            TEXT NOT NULL,
  lines_json       TEXT NOT NULL
);
CREATE INDEX desk_injections_session ON desk_injections (session_id);
CREATE INDEX desk_injections_created ON desk_injections (created_at);

-- The lines that a conversation has been sent, so that each goes once.
CREATE TABLE desk_sent (
  session_id       TEXT NOT NULL,
  observer_peer_id TEXT NOT NULL,
  lines_json       TEXT NOT NULL,
  sent_at          TEXT NOT NULL,
  PRIMARY KEY (session_id, observer_peer_id)
);
CREATE INDEX desk_sent_at ON desk_sent (sent_at);

CREATE TABLE desk_turns (
  id        TEXT PRIMARY KEY,
  stored_at TEXT NOT NULL
);
CREATE INDEX desk_turns_stored ON desk_turns (stored_at);

-- Facts that wait for their turn to be captured, to cite it.
CREATE TABLE desk_conclusions (
  session_id  TEXT NOT NULL,
  fact_id     TEXT NOT NULL,
  proposal_id TEXT
);

CREATE TABLE desk_memos (
  key        TEXT PRIMARY KEY,
  value_json TEXT NOT NULL
);

-- Search. Text is analysed in TypeScript, so the tokenizer only has to split on spaces.

-- Facts have no stable rowid, so each gets a document number of its own.
CREATE TABLE desk_fact_docs (
  doc     INTEGER PRIMARY KEY,
  fact_id TEXT NOT NULL UNIQUE,
  claim   TEXT NOT NULL
);
CREATE INDEX desk_fact_docs_claim ON desk_fact_docs (claim);
CREATE TABLE desk_fact_evidence (
  message_id INTEGER NOT NULL,
  doc        INTEGER NOT NULL,
  PRIMARY KEY (message_id, doc)
) WITHOUT ROWID;
CREATE INDEX desk_fact_evidence_doc ON desk_fact_evidence (doc);
CREATE VIRTUAL TABLE desk_fact_terms USING fts5 (terms, tokenize="ascii tokenchars '+#@'", detail=none, columnsize=0);

CREATE VIRTUAL TABLE desk_message_terms USING fts5 (
  terms, content='', tokenize="ascii tokenchars '+#@'", detail=none, columnsize=0
);
-- Messages are only appended, so one id says how far the index has come.
CREATE TABLE desk_indexed_messages (through_id INTEGER NOT NULL);
INSERT INTO desk_indexed_messages VALUES (0);

-- Every write to memory, by any program, leaves a row here: facts to index again, and a moving `seq`.
-- `fact_id` is not unique, because the outer statement's conflict clause would override a trigger's.
CREATE TABLE desk_changed (
  seq     INTEGER PRIMARY KEY AUTOINCREMENT,
  fact_id TEXT
);
INSERT INTO desk_changed (fact_id) SELECT id FROM facts ORDER BY rowid;

CREATE TRIGGER desk_facts_insert AFTER INSERT ON facts
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (new.id); END;
CREATE TRIGGER desk_facts_update AFTER UPDATE ON facts
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (new.id); END;
CREATE TRIGGER desk_facts_delete AFTER DELETE ON facts
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (old.id); END;
CREATE TRIGGER desk_peers_insert AFTER INSERT ON peers
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_peers_update AFTER UPDATE ON peers
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_peers_delete AFTER DELETE ON peers
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_peer_aliases_insert AFTER INSERT ON peer_aliases
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_peer_aliases_update AFTER UPDATE ON peer_aliases
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_peer_aliases_delete AFTER DELETE ON peer_aliases
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_cards_insert AFTER INSERT ON cards
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_cards_update AFTER UPDATE ON cards
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_cards_delete AFTER DELETE ON cards
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_summaries_insert AFTER INSERT ON summaries
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_summaries_update AFTER UPDATE ON summaries
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_summaries_delete AFTER DELETE ON summaries
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_messages_delete AFTER DELETE ON messages
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;

-- Indexes on the base tables

CREATE INDEX desk_facts_pair ON facts (subject_peer_id, observer_peer_id, status, created_at);
-- These three end with every column that a list filters by, so filtering and counting read no fact's row.
CREATE INDEX desk_facts_observer ON facts (observer_peer_id, subject_peer_id, status, kind, source);
CREATE INDEX desk_facts_recent
  ON facts (updated_at DESC, created_at DESC, id, observer_peer_id, status, kind, source);
CREATE INDEX desk_facts_subject_recent
  ON facts (subject_peer_id, updated_at DESC, created_at DESC, id, observer_peer_id, status, kind, source);
CREATE INDEX desk_sessions_recent ON sessions (updated_at DESC, id);
CREATE INDEX desk_messages_session ON messages (session_id);
CREATE INDEX desk_messages_peer ON messages (peer_id);
CREATE INDEX desk_messages_speaker ON messages (session_id, peer_id);
CREATE INDEX desk_aliases_peer ON peer_aliases (peer_id);
CREATE INDEX desk_members_peer ON session_peers (peer_id);
CREATE INDEX desk_summaries_scope ON summaries (scope_id, coalesce(covered_to_message_id, 0), id);
