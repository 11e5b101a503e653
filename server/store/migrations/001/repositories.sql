-- `version` is a digest of what was last read in full, and `reader` names a reading that is under way.
CREATE TABLE desk_repos (
  id      TEXT PRIMARY KEY,
  name    TEXT NOT NULL,
  version TEXT,
  reader  TEXT
);

-- `origin` is a commit, or a digest of a file. A commit's passage has no path or line, and a file's has no date.
CREATE TABLE desk_passages (
  id           INTEGER PRIMARY KEY,
  repo_id      TEXT NOT NULL,
  origin       TEXT NOT NULL,
  path         TEXT,
  line         INTEGER,
  committed_at TEXT,
  heading      TEXT NOT NULL,
  content      TEXT NOT NULL
);
CREATE INDEX desk_passages_by_origin ON desk_passages (repo_id, origin);

CREATE VIRTUAL TABLE desk_passage_terms USING fts5 (terms, tokenize="ascii tokenchars '+#@'", detail=none, columnsize=0);
CREATE TRIGGER desk_passage_deleted AFTER DELETE ON desk_passages BEGIN
  DELETE FROM desk_passage_terms WHERE rowid = old.id;
END;
