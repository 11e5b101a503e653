-- Schema 1 of hermes-local-memory. That package may write to the file at any time,
-- so every name, type, default and trigger here has to match it.

CREATE TABLE IF NOT EXISTS meta (
  key   TEXT PRIMARY KEY,
  value TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS profiles (
  id           TEXT PRIMARY KEY,
  display_name TEXT NOT NULL,
  created_at   TEXT NOT NULL DEFAULT (datetime('now'))
);

CREATE TABLE IF NOT EXISTS peers (
  id            TEXT PRIMARY KEY,
  display_name  TEXT NOT NULL,
  kind          TEXT NOT NULL CHECK (kind IN ('human', 'ai', 'group', 'system')),
  created_at    TEXT NOT NULL DEFAULT (datetime('now')),
  metadata_json TEXT NOT NULL DEFAULT '{}'
);

CREATE TABLE IF NOT EXISTS peer_aliases (
  alias      TEXT PRIMARY KEY,
  peer_id    TEXT NOT NULL REFERENCES peers (id) ON DELETE CASCADE,
  source     TEXT,
  confidence REAL NOT NULL DEFAULT 1.0,
  verified   INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL DEFAULT (datetime('now'))
);

CREATE TABLE IF NOT EXISTS sessions (
  id            TEXT PRIMARY KEY,
  profile_id    TEXT NOT NULL REFERENCES profiles (id) ON DELETE CASCADE,
  platform      TEXT,
  external_id   TEXT,
  title         TEXT,
  scope         TEXT NOT NULL DEFAULT 'private',
  created_at    TEXT NOT NULL DEFAULT (datetime('now')),
  updated_at    TEXT NOT NULL DEFAULT (datetime('now')),
  metadata_json TEXT NOT NULL DEFAULT '{}'
);

CREATE TABLE IF NOT EXISTS session_peers (
  session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
  peer_id    TEXT NOT NULL REFERENCES peers (id) ON DELETE CASCADE,
  role       TEXT NOT NULL DEFAULT 'participant',
  joined_at  TEXT NOT NULL DEFAULT (datetime('now')),
  left_at    TEXT,
  PRIMARY KEY (session_id, peer_id)
);

CREATE TABLE IF NOT EXISTS messages (
  id                INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id        TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
  peer_id           TEXT NOT NULL REFERENCES peers (id) ON DELETE RESTRICT,
  role              TEXT NOT NULL,
  content           TEXT NOT NULL,
  created_at        TEXT NOT NULL DEFAULT (datetime('now')),
  source_message_id TEXT,
  metadata_json     TEXT NOT NULL DEFAULT '{}'
);

CREATE UNIQUE INDEX IF NOT EXISTS messages_source_message_id_uq
  ON messages (source_message_id) WHERE source_message_id IS NOT NULL;

CREATE TABLE IF NOT EXISTS facts (
  id               TEXT PRIMARY KEY,
  subject_peer_id  TEXT NOT NULL REFERENCES peers (id) ON DELETE CASCADE,
  observer_peer_id TEXT NOT NULL REFERENCES peers (id) ON DELETE CASCADE,
  scope            TEXT NOT NULL DEFAULT 'global',
  scope_id         TEXT,
  kind             TEXT NOT NULL DEFAULT 'note',
  content          TEXT NOT NULL,
  confidence       REAL NOT NULL DEFAULT 1.0,
  status           TEXT NOT NULL DEFAULT 'active'
                   CHECK (status IN ('active', 'superseded', 'retracted', 'candidate')),
  source           TEXT NOT NULL DEFAULT 'manual',
  evidence_json    TEXT NOT NULL DEFAULT '[]',
  created_at       TEXT NOT NULL DEFAULT (datetime('now')),
  updated_at       TEXT NOT NULL DEFAULT (datetime('now'))
);

CREATE TABLE IF NOT EXISTS cards (
  subject_peer_id  TEXT NOT NULL REFERENCES peers (id) ON DELETE CASCADE,
  observer_peer_id TEXT NOT NULL REFERENCES peers (id) ON DELETE CASCADE,
  scope            TEXT NOT NULL DEFAULT 'global',
  scope_id         TEXT NOT NULL DEFAULT '',
  content_json     TEXT NOT NULL,
  updated_at       TEXT NOT NULL DEFAULT (datetime('now')),
  PRIMARY KEY (subject_peer_id, observer_peer_id, scope, scope_id)
);

CREATE TABLE IF NOT EXISTS summaries (
  id                      TEXT PRIMARY KEY,
  scope                   TEXT NOT NULL,
  scope_id                TEXT NOT NULL,
  content                 TEXT NOT NULL,
  covered_from_message_id INTEGER,
  covered_to_message_id   INTEGER,
  model                   TEXT,
  created_at              TEXT NOT NULL DEFAULT (datetime('now')),
  updated_at              TEXT NOT NULL DEFAULT (datetime('now'))
);

CREATE VIRTUAL TABLE IF NOT EXISTS messages_fts USING fts5 (content, content='messages', content_rowid='id');

CREATE TRIGGER IF NOT EXISTS messages_ai AFTER INSERT ON messages BEGIN
  INSERT INTO messages_fts (rowid, content) VALUES (new.id, new.content);
END;
CREATE TRIGGER IF NOT EXISTS messages_ad AFTER DELETE ON messages BEGIN
  INSERT INTO messages_fts (messages_fts, rowid, content) VALUES ('delete', old.id, old.content);
END;
CREATE TRIGGER IF NOT EXISTS messages_au AFTER UPDATE OF content ON messages BEGIN
  INSERT INTO messages_fts (messages_fts, rowid, content) VALUES ('delete', old.id, old.content);
  INSERT INTO messages_fts (rowid, content) VALUES (new.id, new.content);
END;

CREATE VIRTUAL TABLE IF NOT EXISTS facts_fts USING fts5 (content, content='facts', content_rowid='rowid');

CREATE TRIGGER IF NOT EXISTS facts_ai AFTER INSERT ON facts BEGIN
  INSERT INTO facts_fts (rowid, content) VALUES (new.rowid, new.content);
END;
CREATE TRIGGER IF NOT EXISTS facts_ad AFTER DELETE ON facts BEGIN
  INSERT INTO facts_fts (facts_fts, rowid, content) VALUES ('delete', old.rowid, old.content);
END;
CREATE TRIGGER IF NOT EXISTS facts_au AFTER UPDATE OF content ON facts BEGIN
  INSERT INTO facts_fts (facts_fts, rowid, content) VALUES ('delete', old.rowid, old.content);
  INSERT INTO facts_fts (rowid, content) VALUES (new.rowid, new.content);
END;

INSERT OR IGNORE INTO meta (key, value) VALUES ('schema_version', '1');
INSERT OR IGNORE INTO profiles (id, display_name) VALUES ('default', 'Default');
