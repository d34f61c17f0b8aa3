-- What this port has read of the global service's feed.
CREATE TABLE feed (
    position INTEGER NOT NULL,
    mark     INTEGER NOT NULL,
    about    BLOB,                      -- the id of a run, a ruling or a deed
    doubted  INTEGER NOT NULL,          -- above 0 if the service may have lost it
    UNIQUE (doubted, position)
) STRICT;
CREATE INDEX feed_by_subject ON feed (about);

-- Runs that the service has from this port, and that are to be fetched.
CREATE TABLE lost_runs (uid BLOB NOT NULL UNIQUE) STRICT;

-- The service's decisions. Of those on one subject the latest stands.
CREATE TABLE rulings (
    uid     BLOB NOT NULL UNIQUE,
    subject TEXT NOT NULL,
    run     BLOB,
    date    INTEGER NOT NULL,
    sealed  TEXT NOT NULL,              -- JSON
    lost    INTEGER NOT NULL            -- the service is to be given it back
) STRICT;
CREATE INDEX rulings_by_subject ON rulings (subject, date);
CREATE INDEX rulings_by_run ON rulings (run) WHERE run IS NOT NULL;
CREATE INDEX rulings_lost ON rulings (date) WHERE lost;

-- This port's own decisions.
CREATE TABLE deeds (
    id       INTEGER PRIMARY KEY,
    uid      BLOB NOT NULL UNIQUE,
    batch    BLOB NOT NULL,             -- the same for all that one command did
    subject  TEXT NOT NULL,
    run      BLOB,
    date     INTEGER NOT NULL,
    admin    TEXT NOT NULL,
    decision TEXT NOT NULL,             -- JSON
    progress TEXT NOT NULL DEFAULT '"unsent"',  -- JSON
    due      INTEGER NOT NULL DEFAULT 1,  -- it is to be sent, or sent again
    told     TEXT                       -- the progress that its admin knows of
) STRICT;
CREATE INDEX deeds_by_subject ON deeds (subject, date);
CREATE INDEX deeds_by_run ON deeds (run) WHERE run IS NOT NULL;
CREATE INDEX deeds_due ON deeds (date) WHERE due;
CREATE INDEX deeds_untold ON deeds (admin) WHERE told IS NOT progress;
CREATE TRIGGER deeds_insert AFTER INSERT ON deeds BEGIN
    UPDATE outbox_counts SET changes = changes + 1;
END;

-- Removals and restorations were rows of the outbox.
INSERT INTO deeds (uid, batch, subject, run, date, admin, decision)
SELECT randomblob(16), unhex(format('%032x', coalesce(removal_id, 0))), 'run ' || text, uid,
       coalesce(removed_at, date), coalesce(removed_by, 'console'), json_object('kind', kind, 'run', text)
FROM (SELECT *, lower(format('%s-%s-%s-%s-%s', hex(substr(uid, 1, 4)), hex(substr(uid, 5, 2)), hex(substr(uid, 7, 2)),
                             hex(substr(uid, 9, 2)), hex(substr(uid, 11)))) AS text
      FROM outbox JOIN runs ON runs.id = run_id LEFT JOIN removals ON removals.id = removal_id
      WHERE outbox.id IN (SELECT max(id) FROM outbox WHERE kind <> 'run' GROUP BY run_id));
DELETE FROM outbox WHERE kind <> 'run';

-- Names whose runs were given to another.
CREATE TABLE aliases (
    name      TEXT NOT NULL UNIQUE COLLATE NOCASE,
    into_name TEXT NOT NULL,
    lasting   INTEGER NOT NULL          -- the service has ruled so, for later runs too
) STRICT;

-- Each import that changed something, and the earlier runs that it changed, as they were before.
CREATE TABLE imports (
    id        INTEGER PRIMARY KEY,
    date      INTEGER NOT NULL,
    first_run INTEGER NOT NULL,
    last_run  INTEGER NOT NULL,
    additions TEXT NOT NULL,            -- JSON: admins, bans, and the importing tool's own notes
    undone    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE TABLE import_changes (
    run_id      INTEGER NOT NULL,
    import_id   INTEGER NOT NULL,
    undone      INTEGER NOT NULL,
    completions INTEGER NOT NULL,
    tie_date    INTEGER NOT NULL,
    UNIQUE (import_id, run_id)
) STRICT;

-- Each admin and ban as it was here, and in the jump folder's shared file, when the two were last compared.
CREATE TABLE shared_access (key TEXT NOT NULL UNIQUE, here TEXT, there TEXT) STRICT;

ALTER TABLE boards ADD COLUMN known_as TEXT;    -- what the service knows a new board by
ALTER TABLE removals ADD COLUMN everywhere TEXT;  -- the player, if they were taken off all maps
ALTER TABLE bans ADD COLUMN global INTEGER NOT NULL DEFAULT 0;  -- the service's, which also keeps runs off the boards
CREATE INDEX bans_global ON bans (name) WHERE global;

ALTER TABLE runs ADD COLUMN noted INTEGER NOT NULL DEFAULT 0;   -- the feed has named it since it was last delivered
ALTER TABLE runs ADD COLUMN banned INTEGER NOT NULL DEFAULT 0;  -- its player has a global ban
ALTER TABLE runs ADD COLUMN undone INTEGER NOT NULL DEFAULT 0;  -- the import that brought it was undone
ALTER TABLE runs DROP COLUMN counts;
ALTER TABLE runs ADD COLUMN counts INTEGER GENERATED ALWAYS AS
    (team = 'hard' AND unranked IS NULL AND removal_id IS NULL AND NOT held AND NOT banned AND NOT undone);
CREATE INDEX runs_unnoted ON runs (id) WHERE team = 'hard' AND NOT noted AND NOT undone;
