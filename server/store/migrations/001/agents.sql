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
) WITHOUT ROWID;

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
