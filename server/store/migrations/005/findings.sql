-- A finding holds no text, only ids: its words are read from its facts. Indexes are written as constraints, so that a
-- reader's temporary copy of a table has them too. In each table, an empty `fact_id` stands for the pair as a whole.

CREATE TABLE desk_findings (
  id               TEXT PRIMARY KEY,
  -- Its kind's place among the kinds, the most harmful first.
  rank             INTEGER NOT NULL,
  urgency          INTEGER NOT NULL,
  learned_at       TEXT NOT NULL,
  is_safe          INTEGER NOT NULL,
  -- The fact whose examination found it.
  fact_id          TEXT NOT NULL,
  subject_peer_id  TEXT NOT NULL,
  observer_peer_id TEXT NOT NULL,
  fact_ids_json    TEXT NOT NULL,
  -- A digest of the card's line.
  line             TEXT,
  check_name       TEXT NOT NULL,
  UNIQUE (rank, urgency DESC, learned_at DESC, id, is_safe),
  UNIQUE (fact_id, id)
);

-- When the first fact changes, the second is examined again.
CREATE TABLE desk_finding_links (
  fact_id  TEXT NOT NULL,
  other_id TEXT NOT NULL,
  PRIMARY KEY (fact_id, other_id)
) WITHOUT ROWID;

-- What the passing of time alone will make worth another look.
CREATE TABLE desk_revisits (
  fact_id          TEXT NOT NULL,
  subject_peer_id  TEXT NOT NULL,
  observer_peer_id TEXT NOT NULL,
  due              TEXT NOT NULL,
  PRIMARY KEY (fact_id, subject_peer_id, observer_peer_id),
  UNIQUE (due, fact_id, subject_peer_id, observer_peer_id)
) WITHOUT ROWID;

-- A finding that the person dismissed, or a fact that was learned without them and that they kept.
CREATE TABLE desk_dismissals (
  id               TEXT PRIMARY KEY,
  fact_id          TEXT NOT NULL,
  subject_peer_id  TEXT NOT NULL,
  observer_peer_id TEXT NOT NULL
);

-- The facts that their agent has been given in its present round of its memory.
CREATE TABLE desk_rounds (
  fact_id TEXT PRIMARY KEY
);

-- What has changed since it was examined. Like `desk_changed` it has no unique key, and any program's write adds to it.
CREATE TABLE desk_unexamined (
  seq              INTEGER PRIMARY KEY AUTOINCREMENT,
  fact_id          TEXT NOT NULL DEFAULT '',
  subject_peer_id  TEXT NOT NULL DEFAULT '',
  observer_peer_id TEXT NOT NULL DEFAULT ''
);
INSERT INTO desk_unexamined (subject_peer_id, observer_peer_id) SELECT subject_peer_id, observer_peer_id FROM cards;
INSERT INTO desk_unexamined (fact_id) SELECT id FROM facts WHERE id IS NOT NULL ORDER BY rowid;

CREATE TRIGGER desk_examine_facts_insert AFTER INSERT ON facts
  WHEN new.id IS NOT NULL
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (new.id); END;
CREATE TRIGGER desk_examine_facts_update AFTER UPDATE ON facts
  WHEN old.id IS NOT NULL
  BEGIN INSERT INTO desk_unexamined (fact_id, subject_peer_id, observer_peer_id) VALUES (old.id, old.subject_peer_id, old.observer_peer_id); END;
CREATE TRIGGER desk_examine_facts_delete AFTER DELETE ON facts
  WHEN old.id IS NOT NULL
  BEGIN INSERT INTO desk_unexamined (fact_id, subject_peer_id, observer_peer_id) VALUES (old.id, old.subject_peer_id, old.observer_peer_id); END;
CREATE TRIGGER desk_examine_cards_insert AFTER INSERT ON cards
  BEGIN INSERT INTO desk_unexamined (subject_peer_id, observer_peer_id) VALUES (new.subject_peer_id, new.observer_peer_id); END;
CREATE TRIGGER desk_examine_cards_update AFTER UPDATE ON cards
  BEGIN INSERT INTO desk_unexamined (subject_peer_id, observer_peer_id) VALUES (new.subject_peer_id, new.observer_peer_id); END;
CREATE TRIGGER desk_examine_cards_delete AFTER DELETE ON cards
  BEGIN INSERT INTO desk_unexamined (subject_peer_id, observer_peer_id) VALUES (old.subject_peer_id, old.observer_peer_id); END;
CREATE TRIGGER desk_examine_fact_dates_insert AFTER INSERT ON desk_fact_dates
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (new.fact_id); END;
CREATE TRIGGER desk_examine_fact_dates_update AFTER UPDATE ON desk_fact_dates
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (new.fact_id); END;
CREATE TRIGGER desk_examine_fact_dates_delete AFTER DELETE ON desk_fact_dates
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (old.fact_id); END;
CREATE TRIGGER desk_examine_pins_insert AFTER INSERT ON desk_pins
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (new.fact_id); END;
CREATE TRIGGER desk_examine_pins_delete AFTER DELETE ON desk_pins
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (old.fact_id); END;
CREATE TRIGGER desk_examine_grants_insert AFTER INSERT ON desk_grants
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (new.fact_id); END;
CREATE TRIGGER desk_examine_grants_update AFTER UPDATE ON desk_grants
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (new.fact_id); END;
CREATE TRIGGER desk_examine_grants_delete AFTER DELETE ON desk_grants
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (old.fact_id); END;
CREATE TRIGGER desk_examine_fact_uses_insert AFTER INSERT ON desk_fact_uses
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (new.fact_id); END;
CREATE TRIGGER desk_examine_fact_checks_insert AFTER INSERT ON desk_fact_checks
  WHEN new.flags_json != '[]'
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (new.fact_id); END;
CREATE TRIGGER desk_examine_dismissals_insert AFTER INSERT ON desk_dismissals
  BEGIN INSERT INTO desk_unexamined (fact_id, subject_peer_id, observer_peer_id)
  VALUES (new.fact_id, new.subject_peer_id, new.observer_peer_id); END;
CREATE TRIGGER desk_examine_dismissals_delete AFTER DELETE ON desk_dismissals
  BEGIN INSERT INTO desk_unexamined (fact_id, subject_peer_id, observer_peer_id)
  VALUES (old.fact_id, old.subject_peer_id, old.observer_peer_id); END;
CREATE TRIGGER desk_examine_vector_links_insert AFTER INSERT ON desk_vector_links
  WHEN new.corpus = 'facts'
  BEGIN INSERT INTO desk_unexamined (fact_id) SELECT fact_id FROM desk_fact_docs WHERE doc = new.doc; END;
CREATE TRIGGER desk_examine_asks_insert AFTER INSERT ON desk_asks
  WHEN new.target IN (SELECT id FROM facts)
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (new.target); END;
CREATE TRIGGER desk_examine_asks_update AFTER UPDATE ON desk_asks
  WHEN new.target IN (SELECT id FROM facts)
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (new.target); END;
CREATE TRIGGER desk_examine_asks_delete AFTER DELETE ON desk_asks
  WHEN old.target IN (SELECT id FROM facts)
  BEGIN INSERT INTO desk_unexamined (fact_id) VALUES (old.target); END;
CREATE TRIGGER desk_examine_card_asks_update AFTER UPDATE ON desk_asks
  WHEN new.op = 'replace_card'
  BEGIN INSERT INTO desk_unexamined (subject_peer_id, observer_peer_id) VALUES (new.subject_peer_id, new.observer_peer_id); END;
CREATE TRIGGER desk_examine_card_asks_delete AFTER DELETE ON desk_asks
  WHEN old.op = 'replace_card'
  BEGIN INSERT INTO desk_unexamined (subject_peer_id, observer_peer_id) VALUES (old.subject_peer_id, old.observer_peer_id); END;
