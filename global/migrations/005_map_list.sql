-- Only listed maps score. The others are in 'test', 'retired', or 'unlisted' while only their names are known.
ALTER TABLE maps ADD COLUMN state TEXT NOT NULL DEFAULT 'listed';
-- Whether a moderator chose the state, which game servers then cannot change.
ALTER TABLE maps ADD COLUMN chosen INTEGER NOT NULL DEFAULT 0;
-- JSON: the fingerprint that the scoring version must have, whatever its physics. It holds until there is one.
ALTER TABLE maps ADD COLUMN expected TEXT;
-- The earlier version whose board this one carries on.
ALTER TABLE versions ADD COLUMN carries_on INTEGER;

UPDATE maps SET state = 'unlisted' WHERE EXISTS (SELECT 1 FROM runs WHERE map = maps.id)
    AND NOT EXISTS (SELECT 1 FROM runs WHERE map = maps.id AND unranked IS NULL);
INSERT INTO counters VALUES ('list_closed', 0), ('list_revision', 1);
