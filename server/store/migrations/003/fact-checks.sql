-- What a check said of one wording of a fact. A waiting fact has its id already, so its rows follow it into memory.
CREATE TABLE desk_fact_checks (
  seq        INTEGER PRIMARY KEY AUTOINCREMENT,
  fact_id    TEXT NOT NULL,
  -- A digest of its pair, its text and its evidence.
  wording    TEXT NOT NULL,
  check_name TEXT NOT NULL,
  flags_json TEXT NOT NULL,
  checked_at TEXT NOT NULL,
  UNIQUE (fact_id, wording, check_name)
);
