CREATE TABLE desk_repos (
  id   TEXT PRIMARY KEY,
  name TEXT NOT NULL
);
