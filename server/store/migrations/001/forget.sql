-- All that is left of what was forgotten: salted hashes, for importers and the mirror to skip by.
CREATE TABLE desk_forgotten (hash TEXT PRIMARY KEY) WITHOUT ROWID;
