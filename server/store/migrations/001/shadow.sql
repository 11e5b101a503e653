-- What shadow mode would have told an agent, one turn a row.
CREATE TABLE desk_shadow_log (
  seq              INTEGER PRIMARY KEY,
  session_id       TEXT NOT NULL,
  subject_peer_id  TEXT NOT NULL,
  observer_peer_id TEXT NOT NULL,
  created_at       TEXT NOT NULL,
  record_json      TEXT NOT NULL
);
CREATE INDEX desk_shadow_log_created ON desk_shadow_log (created_at);
