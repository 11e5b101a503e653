-- A fact's start or end: a day in the person's zone, or an exact time. Each is a row, so that each is undone by itself.
CREATE TABLE desk_fact_dates (
  fact_id TEXT NOT NULL,
  side    TEXT NOT NULL CHECK (side IN ('valid_from', 'valid_until')),
  date    TEXT NOT NULL,
  PRIMARY KEY (fact_id, side)
);
CREATE INDEX desk_fact_dates_date ON desk_fact_dates (date);

CREATE TABLE desk_pins (
  fact_id TEXT PRIMARY KEY
);

CREATE TABLE desk_fact_uses (
  fact_id      TEXT PRIMARY KEY,
  use_count    INTEGER NOT NULL,
  last_used_at TEXT NOT NULL
);

-- Hermes puts the files of its home in the prompt, so the dashboard needs it to show what a turn would get.
CREATE TABLE desk_hermes_homes (
  agent_id TEXT PRIMARY KEY,
  home     TEXT NOT NULL
);

-- The last row of `desk_edits` when the conversation was last sent anything. What comes after it is news.
ALTER TABLE desk_sent ADD COLUMN last_edit INTEGER;

CREATE TRIGGER desk_fact_dates_insert AFTER INSERT ON desk_fact_dates
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_fact_dates_update AFTER UPDATE ON desk_fact_dates
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_fact_dates_delete AFTER DELETE ON desk_fact_dates
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_pins_insert AFTER INSERT ON desk_pins
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_pins_delete AFTER DELETE ON desk_pins
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;

-- History has no counts of use, so an undo that removes a fact would leave its count behind.
CREATE TRIGGER desk_fact_uses_gone AFTER DELETE ON facts
  BEGIN DELETE FROM desk_fact_uses WHERE fact_id = old.id; END;
