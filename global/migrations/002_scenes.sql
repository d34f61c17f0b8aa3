-- What the map looked like during each run that has a replay. Verifiers film it, and demos show it.
CREATE TABLE scenes (
    run  INTEGER NOT NULL PRIMARY KEY REFERENCES runs (id),
    due  INTEGER,                    -- from when a verifier may take it; null once it is filmed
    data BLOB
);
CREATE INDEX scenes_due ON scenes (due, run DESC) WHERE due IS NOT NULL;
INSERT INTO scenes (run, due) SELECT run, 0 FROM replays;
