-- Text is analysed in TypeScript, so the tokenizer only has to split on spaces.

-- Facts have no stable rowid, so each gets a document number of its own.
CREATE TABLE desk_fact_docs (
  doc        INTEGER PRIMARY KEY,
  fact_id    TEXT NOT NULL UNIQUE,
  claim      TEXT NOT NULL,
  -- The terms of the messages behind it. Each field is readable by different people, or weighs differently.
  by_subject TEXT NOT NULL,
  by_others  TEXT NOT NULL,
  question   TEXT NOT NULL,
  nearby     TEXT NOT NULL
);
CREATE INDEX desk_fact_docs_claim ON desk_fact_docs (claim);
CREATE TABLE desk_fact_evidence (
  message_id INTEGER NOT NULL,
  doc        INTEGER NOT NULL,
  PRIMARY KEY (message_id, doc)
) WITHOUT ROWID;
CREATE INDEX desk_fact_evidence_doc ON desk_fact_evidence (doc);
CREATE VIRTUAL TABLE desk_fact_terms USING fts5 (terms, tokenize="ascii tokenchars '+#@~^'", detail=none, columnsize=0);

CREATE VIRTUAL TABLE desk_message_terms USING fts5 (
  terms, content='', tokenize="ascii tokenchars '+#@'", detail=none, columnsize=0
);
-- Messages are only appended, so one id says how far the index has come.
CREATE TABLE desk_indexed_messages (through_id INTEGER NOT NULL);
INSERT INTO desk_indexed_messages VALUES (0);

-- Every write to memory, by any program, leaves a row here: facts to index again, and a moving `seq`.
-- `fact_id` is not unique, because the outer statement's conflict clause would override a trigger's.
CREATE TABLE desk_changed (
  seq     INTEGER PRIMARY KEY AUTOINCREMENT,
  fact_id TEXT
);
INSERT INTO desk_changed (fact_id) SELECT id FROM facts ORDER BY rowid;

CREATE TRIGGER desk_facts_insert AFTER INSERT ON facts
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (new.id); END;
CREATE TRIGGER desk_facts_update AFTER UPDATE ON facts
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (new.id); END;
CREATE TRIGGER desk_facts_delete AFTER DELETE ON facts
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (old.id); END;
CREATE TRIGGER desk_peers_insert AFTER INSERT ON peers
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_peers_update AFTER UPDATE ON peers
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_peers_delete AFTER DELETE ON peers
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_peer_aliases_insert AFTER INSERT ON peer_aliases
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_peer_aliases_update AFTER UPDATE ON peer_aliases
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_peer_aliases_delete AFTER DELETE ON peer_aliases
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_cards_insert AFTER INSERT ON cards
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_cards_update AFTER UPDATE ON cards
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_cards_delete AFTER DELETE ON cards
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_summaries_insert AFTER INSERT ON summaries
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_summaries_update AFTER UPDATE ON summaries
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_summaries_delete AFTER DELETE ON summaries
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
CREATE TRIGGER desk_messages_delete AFTER DELETE ON messages
  BEGIN INSERT INTO desk_changed (fact_id) VALUES (NULL); END;
