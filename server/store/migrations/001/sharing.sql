-- Who may read a fact besides its observer. A share is `global`, `groups`, or `agent:`, `team:`, `project:` or `repo:` and an id.
CREATE TABLE desk_grants (
  fact_id TEXT NOT NULL,
  share   TEXT NOT NULL,
  PRIMARY KEY (fact_id, share)
);
CREATE INDEX desk_grants_share ON desk_grants (share, fact_id);

-- Teams and projects, by the share that names them. A project has the id of its team.
CREATE TABLE desk_teams (
  share   TEXT PRIMARY KEY,
  team_id TEXT
);
CREATE TABLE desk_members (
  share    TEXT NOT NULL,
  agent_id TEXT NOT NULL,
  PRIMARY KEY (share, agent_id)
);

CREATE TABLE desk_recall_weights (
  agent_id TEXT NOT NULL,
  kind     TEXT NOT NULL,
  weight   REAL NOT NULL,
  PRIMARY KEY (agent_id, kind)
);

-- When an agent's search last returned an episodic note.
CREATE TABLE desk_renewals (
  fact_id    TEXT PRIMARY KEY,
  renewed_at TEXT NOT NULL
);

-- `repo_id` is empty for a claim on the whole store.
CREATE TABLE desk_claims (
  id         TEXT PRIMARY KEY,
  topic      TEXT NOT NULL,
  repo_id    TEXT NOT NULL,
  agent_id   TEXT NOT NULL,
  holder_id  TEXT NOT NULL,
  claimed_at TEXT NOT NULL,
  lapses_at  TEXT NOT NULL
);

CREATE TRIGGER desk_grants_insert AFTER INSERT ON desk_grants
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (new.fact_id); END;
CREATE TRIGGER desk_grants_delete AFTER DELETE ON desk_grants
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (old.fact_id); END;
CREATE TRIGGER desk_teams_insert AFTER INSERT ON desk_teams
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_teams_delete AFTER DELETE ON desk_teams
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_members_insert AFTER INSERT ON desk_members
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_members_delete AFTER DELETE ON desk_members
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_recall_weights_insert AFTER INSERT ON desk_recall_weights
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_recall_weights_update AFTER UPDATE ON desk_recall_weights
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_recall_weights_delete AFTER DELETE ON desk_recall_weights
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
