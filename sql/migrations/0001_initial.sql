-- Times are whole milliseconds, and moments are milliseconds since 1970 UTC.
-- In names, byte n is stored as code point n. NOCASE folds ASCII letters alone, which is the rule for identity.

CREATE TABLE players (
    id           INTEGER PRIMARY KEY,
    name         TEXT NOT NULL UNIQUE COLLATE NOCASE,
    classic_name TEXT UNIQUE COLLATE NOCASE,  -- as imported from the classic mod, where _ may stand for a space
    last_seen    INTEGER
) STRICT;
CREATE INDEX players_with_spaces ON players (replace(name, ' ', '_') COLLATE NOCASE) WHERE instr(name, ' ');
CREATE INDEX players_by_visit ON players (last_seen DESC) WHERE last_seen IS NOT NULL;

CREATE TABLE fingerprints (
    id       INTEGER PRIMARY KEY,
    digest   TEXT NOT NULL UNIQUE,
    version  INTEGER NOT NULL,
    bsp      TEXT,                      -- NULL if the BSP was not found
    entities TEXT NOT NULL,
    msets    TEXT NOT NULL,
    physics  TEXT NOT NULL
) STRICT;

CREATE TABLE maps (
    id             INTEGER PRIMARY KEY,
    name           TEXT NOT NULL UNIQUE COLLATE NOCASE,
    position       INTEGER,             -- in the map list, from 1
    board          INTEGER NOT NULL DEFAULT 1,  -- the number of the board that takes new times
    fingerprint_id INTEGER REFERENCES fingerprints,  -- the version last played
    plays          INTEGER NOT NULL DEFAULT 0,
    last_played    INTEGER
) STRICT;
CREATE INDEX maps_by_position ON maps (position) WHERE position IS NOT NULL;

CREATE TABLE boards (
    id        INTEGER PRIMARY KEY,
    map_id    INTEGER NOT NULL REFERENCES maps,
    number    INTEGER NOT NULL,
    scores    INTEGER NOT NULL,         -- whether its places count in `standings`
    opened_at INTEGER,
    opened_by TEXT,
    UNIQUE (map_id, number)
) STRICT;

CREATE TABLE removals (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    map_id      INTEGER NOT NULL REFERENCES maps,
    removed_at  INTEGER NOT NULL,
    removed_by  TEXT NOT NULL
) STRICT;

-- Every finish.
CREATE TABLE runs (
    id             INTEGER PRIMARY KEY,
    uid            BLOB NOT NULL UNIQUE,
    board_id       INTEGER NOT NULL REFERENCES boards,
    player_id      INTEGER NOT NULL REFERENCES players,  -- who is credited, after renames and merges
    player         TEXT NOT NULL,       -- the names as they were spelled at the finish
    map            TEXT NOT NULL,
    fingerprint_id INTEGER REFERENCES fingerprints,
    team           TEXT NOT NULL,
    command_ms     INTEGER,
    wall_ms        INTEGER NOT NULL,
    time_ms        INTEGER NOT NULL,
    clock          TEXT NOT NULL,
    unranked       TEXT,
    date           INTEGER NOT NULL,
    tie_date       INTEGER NOT NULL,    -- `date`, but never before an equal time that was already on the board
    splits         TEXT,                -- a JSON array
    completions    INTEGER NOT NULL,    -- 1, or as many finishes as an imported best stands for
    verdict        TEXT,                -- a JSON object
    removal_id     INTEGER REFERENCES removals,
    counts         INTEGER GENERATED ALWAYS AS (team = 'hard' AND unranked IS NULL AND removal_id IS NULL)
) STRICT;
CREATE INDEX runs_by_player ON runs (player_id, board_id, time_ms, tie_date);
CREATE INDEX runs_by_board ON runs (board_id);
CREATE INDEX runs_by_removal ON runs (removal_id) WHERE removal_id IS NOT NULL;

CREATE TABLE replays (
    run_id      INTEGER PRIMARY KEY REFERENCES runs,
    spare_since INTEGER,                -- NULL once the run has been a best: then it is kept for good
    data        BLOB NOT NULL
) STRICT;
CREATE INDEX spare_replays ON replays (spare_since) WHERE spare_since IS NOT NULL;

-- Derived from `runs`: each player's line on each board, with imported times and, as a second list, without.
CREATE TABLE bests (
    board_id      INTEGER NOT NULL,
    command_clock INTEGER NOT NULL,     -- 1 in the list without imported times
    player_id     INTEGER NOT NULL,
    run_id        INTEGER NOT NULL,
    time_ms       INTEGER NOT NULL,
    tie_date      INTEGER NOT NULL,
    completions   INTEGER NOT NULL,
    place         INTEGER,              -- 1 to 15, in the full list only
    PRIMARY KEY (board_id, command_clock, player_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX bests_by_rank ON bests (board_id, command_clock, time_ms, tie_date, run_id);
CREATE INDEX bests_by_place ON bests (board_id, place) WHERE place IS NOT NULL;
CREATE INDEX bests_by_player ON bests (player_id, place) WHERE place IS NOT NULL;
CREATE INDEX records_by_date ON bests (tie_date) WHERE place = 1;

-- Derived from `bests`.
CREATE TABLE standings (
    player_id INTEGER PRIMARY KEY,
    places    TEXT NOT NULL,            -- a JSON array of 15 counts
    maps      INTEGER NOT NULL,
    points    INTEGER NOT NULL,
    percent   REAL                      -- NULL until the player qualifies
) STRICT;
CREATE INDEX standings_by_points ON standings (points DESC, maps DESC);
CREATE INDEX standings_by_percent ON standings (percent DESC, points DESC);
CREATE INDEX standings_by_maps ON standings (maps DESC, points DESC);

-- What the global service has yet to acknowledge.
CREATE TABLE outbox (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so a late acknowledgement is harmless
    run_id      INTEGER NOT NULL REFERENCES runs,
    kind        TEXT NOT NULL CHECK (kind IN ('run', 'removed', 'restored')),
    with_replay INTEGER NOT NULL DEFAULT 0,
    login       TEXT,
    backlog     INTEGER NOT NULL DEFAULT 0,  -- imported times go after everything else
    tail_due    INTEGER,                -- until when the row waits for the end of its replay
    parked      TEXT                    -- why the service refused it for good
) STRICT;
CREATE INDEX outbox_in_order ON outbox (backlog, id) WHERE parked IS NULL;
CREATE INDEX outbox_parked ON outbox (id) WHERE parked IS NOT NULL;
CREATE INDEX outbox_by_run ON outbox (run_id);

-- Kept by triggers, because counting a long outbox after every commit would be a scan.
CREATE TABLE outbox_counts (
    waiting INTEGER NOT NULL,
    parked  INTEGER NOT NULL,
    changes INTEGER NOT NULL
) STRICT;
INSERT INTO outbox_counts VALUES (0, 0, 0);

CREATE TRIGGER outbox_insert AFTER INSERT ON outbox BEGIN
    UPDATE outbox_counts SET changes = changes + 1,
        waiting = waiting + (new.parked IS NULL), parked = parked + (new.parked IS NOT NULL);
END;
CREATE TRIGGER outbox_update AFTER UPDATE ON outbox BEGIN
    UPDATE outbox_counts SET changes = changes + 1,
        waiting = waiting + (new.parked IS NULL) - (old.parked IS NULL),
        parked = parked + (new.parked IS NOT NULL) - (old.parked IS NOT NULL);
END;
CREATE TRIGGER outbox_delete AFTER DELETE ON outbox BEGIN
    UPDATE outbox_counts SET waiting = waiting - (old.parked IS NULL), parked = parked - (old.parked IS NOT NULL);
END;

CREATE TABLE preferences (
    player_id INTEGER NOT NULL REFERENCES players,
    name      TEXT NOT NULL,
    value     TEXT NOT NULL,
    PRIMARY KEY (player_id, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE efforts (
    player_id INTEGER NOT NULL REFERENCES players,
    map_id    INTEGER NOT NULL REFERENCES maps,
    attempts  INTEGER NOT NULL,
    played_ms INTEGER NOT NULL,
    PRIMARY KEY (player_id, map_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE stores (
    player_id INTEGER NOT NULL REFERENCES players,
    map_id    INTEGER NOT NULL REFERENCES maps,
    name      TEXT NOT NULL COLLATE NOCASE,
    state     BLOB NOT NULL,
    UNIQUE (player_id, map_id, name)
) STRICT;

CREATE TABLE heats (
    id     INTEGER PRIMARY KEY,
    map_id INTEGER NOT NULL REFERENCES maps,
    date   INTEGER NOT NULL,
    rounds INTEGER NOT NULL
) STRICT;
CREATE INDEX heats_by_map ON heats (map_id);

CREATE TABLE heat_entrants (
    heat_id   INTEGER NOT NULL REFERENCES heats,
    player_id INTEGER NOT NULL REFERENCES players,
    place     INTEGER,                  -- NULL for an entrant who did not finish
    time_ms   INTEGER,
    wins      INTEGER NOT NULL
) STRICT;
CREATE INDEX entrants_by_heat ON heat_entrants (heat_id);

CREATE TABLE admins (
    name          TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT NOT NULL,        -- Argon2id, as a PHC string
    level         INTEGER NOT NULL
) STRICT;

-- Mutes too: they are bans from chat alone.
CREATE TABLE bans (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT COLLATE NOCASE,
    network    TEXT,                    -- an address range in CIDR form
    flags      INTEGER NOT NULL,
    expires_at INTEGER,
    reason     TEXT NOT NULL,
    banned_by  TEXT NOT NULL,
    CHECK ((name IS NULL) <> (network IS NULL))
) STRICT;

-- Values that only their owner interprets, such as cached global boards and remembered logins.
CREATE TABLE documents (
    shelf    TEXT NOT NULL,
    key      TEXT NOT NULL,
    saved_at INTEGER NOT NULL,
    value    BLOB NOT NULL,
    UNIQUE (shelf, key)
) STRICT;
