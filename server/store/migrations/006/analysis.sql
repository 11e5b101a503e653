-- Text is analysed in a new way, so every row is indexed again, in the background.

-- A fact's old entry serves until it is replaced, and keeps its vector.
INSERT INTO desk_changed (fact_id)
  SELECT id FROM facts WHERE id NOT IN (SELECT fact_id FROM desk_changed WHERE fact_id IS NOT NULL) ORDER BY rowid;

-- This index holds no text, so it cannot replace an entry.
INSERT INTO desk_message_terms (desk_message_terms) VALUES ('delete-all');
UPDATE desk_indexed_messages SET through_id = 0;

-- Passages are indexed as they are stored, so only a change like this one leaves any waiting.
CREATE TABLE desk_unindexed_passages (id INTEGER PRIMARY KEY);
INSERT INTO desk_unindexed_passages SELECT id FROM desk_passages;
