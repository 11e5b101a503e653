-- What the checks last said about each waiting change. Any row can be worked out again.
CREATE TABLE desk_check_results (
  proposal_id    TEXT NOT NULL,
  check_name     TEXT NOT NULL,
  change_digest  TEXT NOT NULL,
  -- The `seq` of desk_changed when it ran, and a digest of whatever else it read.
  memory_version INTEGER NOT NULL,
  basis          TEXT NOT NULL,
  flags_json     TEXT NOT NULL,
  PRIMARY KEY (proposal_id, check_name, change_digest)
);
