-- The fields that a run has gained since the first release, as a JSON object. NULL if it has none.
ALTER TABLE runs ADD COLUMN extras TEXT;
