-- What a person has accepted of a fact from bundles of one share. The wording is the last that both stores had.
-- `origin` is the store that a copy came from, and null for a fact that began here.
CREATE TABLE desk_received (
  fact_id   TEXT NOT NULL,
  share     TEXT NOT NULL,
  origin    TEXT,
  withdrawn INTEGER NOT NULL,
  kind      TEXT NOT NULL,
  content   TEXT NOT NULL,
  PRIMARY KEY (fact_id, share)
);

-- What each store last said of a fact, accepted or not, so that an older bundle cannot undo it. `wording` is a digest.
CREATE TABLE desk_bundle_news (
  origin      TEXT NOT NULL,
  fact_id     TEXT NOT NULL,
  share       TEXT NOT NULL,
  event       TEXT NOT NULL,
  wording     TEXT,
  exported_at TEXT NOT NULL,
  PRIMARY KEY (origin, fact_id, share)
);

CREATE TRIGGER desk_bundle_news_insert AFTER INSERT ON desk_bundle_news
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_bundle_news_update AFTER UPDATE ON desk_bundle_news
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
