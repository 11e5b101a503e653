-- A fact's dates and pin as another store had them in the last of its bundles that was accepted.
-- `round` is one more than that of the row which the other store had of this one, so the two can be put in order.
CREATE TABLE desk_received_validity (
  fact_id     TEXT NOT NULL,
  origin      TEXT NOT NULL,
  round       INTEGER NOT NULL,
  valid_from  TEXT,
  valid_until TEXT,
  pinned      INTEGER NOT NULL,
  PRIMARY KEY (fact_id, origin)
);
