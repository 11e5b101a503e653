-- On an existing store each of these is built by itself, ahead of the rest of the migration (see migrate.ts).
CREATE INDEX IF NOT EXISTS desk_facts_pair ON facts (subject_peer_id, observer_peer_id, status, created_at);
-- These three end with every column that a list filters by, so filtering and counting read no fact's row.
CREATE INDEX IF NOT EXISTS desk_facts_observer ON facts (observer_peer_id, subject_peer_id, status, kind, source);
CREATE INDEX IF NOT EXISTS desk_facts_recent
  ON facts (updated_at DESC, created_at DESC, id, observer_peer_id, status, kind, source);
CREATE INDEX IF NOT EXISTS desk_facts_subject_recent
  ON facts (subject_peer_id, updated_at DESC, created_at DESC, id, observer_peer_id, status, kind, source);
CREATE INDEX IF NOT EXISTS desk_sessions_recent ON sessions (updated_at DESC, id);
-- In this order, because a query by both columns takes the later index, and a session is the narrower filter.
CREATE INDEX IF NOT EXISTS desk_messages_peer ON messages (peer_id);
CREATE INDEX IF NOT EXISTS desk_messages_session ON messages (session_id);
CREATE INDEX IF NOT EXISTS desk_aliases_peer ON peer_aliases (peer_id);
CREATE INDEX IF NOT EXISTS desk_members_peer ON session_peers (peer_id);
CREATE INDEX IF NOT EXISTS desk_summaries_scope ON summaries (scope_id, coalesce(covered_to_message_id, 0), id);
