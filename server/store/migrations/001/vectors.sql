-- A cache of what an embedding model made of each text. A vector is 32-bit floats, of length 1.
CREATE TABLE desk_vectors (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  model    TEXT NOT NULL,
  text_key TEXT NOT NULL,
  vector   BLOB NOT NULL,
  UNIQUE (model, text_key)
);

-- Which row has which vector, for one model at a time. `doc` is a fact's document number or a message's id.
-- `signs` has one bit for each number of the vector: a search scans those, and then reads only the nearest vectors.
CREATE TABLE desk_vector_links (
  seq       INTEGER PRIMARY KEY AUTOINCREMENT,
  corpus    TEXT NOT NULL,
  doc       INTEGER NOT NULL,
  vector_id INTEGER NOT NULL,
  signs     BLOB NOT NULL,
  UNIQUE (corpus, doc)
);
