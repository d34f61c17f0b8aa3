-- A guest's run under a claimed name counts for nobody until the name's owner takes it.
ALTER TABLE runs ADD COLUMN held INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs DROP COLUMN counts;
ALTER TABLE runs ADD COLUMN counts INTEGER
    GENERATED ALWAYS AS (team = 'hard' AND unranked IS NULL AND removal_id IS NULL AND NOT held);
