-- The version of the map that was in place when the board's times were imported.
ALTER TABLE boards ADD COLUMN imported_on INTEGER REFERENCES fingerprints;
