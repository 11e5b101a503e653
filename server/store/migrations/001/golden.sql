CREATE TABLE desk_golden_cases (
  seq       INTEGER PRIMARY KEY,
  id        TEXT NOT NULL UNIQUE,
  case_json TEXT NOT NULL
);
