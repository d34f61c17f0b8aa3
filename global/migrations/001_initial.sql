-- Written with SQLite's types; the PostgreSQL driver substitutes its own. Dates are Unix milliseconds.

-- Whoever holds a token: game servers, verifiers and moderators' tools.
CREATE TABLE clients (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL UNIQUE,
    role       TEXT NOT NULL,
    token_hash TEXT UNIQUE,          -- null once revoked
    created    INTEGER NOT NULL,
    presence   TEXT,                 -- JSON, from the last heartbeat
    seen       INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE players (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    key         TEXT NOT NULL UNIQUE,
    name        TEXT NOT NULL,
    likeness    TEXT NOT NULL,       -- equal for names that look alike
    merged_into INTEGER REFERENCES players (id),
    banned      TEXT,                -- the reason
    -- Totals over the scoring boards, kept up to date with each run.
    places      TEXT NOT NULL,       -- JSON: how often in each scoring place
    maps        INTEGER NOT NULL DEFAULT 0,
    points      INTEGER NOT NULL DEFAULT 0,
    score       INTEGER NOT NULL DEFAULT 0   -- millionths of a percent; 0 until the player qualifies
);
CREATE INDEX players_by_likeness ON players (likeness);
CREATE INDEX players_banned ON players (id) WHERE banned IS NOT NULL;
CREATE INDEX players_by_points ON players (points DESC, maps DESC, key) WHERE points > 0;
CREATE INDEX players_by_score ON players (score DESC, points DESC, key) WHERE score > 0;
CREATE INDEX players_by_maps ON players (maps DESC, points DESC, key) WHERE maps > 0;

CREATE TABLE maps (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    key       TEXT NOT NULL UNIQUE,
    name      TEXT NOT NULL,
    canonical INTEGER,               -- the version that scores
    revision  INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE versions (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    map         INTEGER NOT NULL REFERENCES maps (id),
    digest      TEXT NOT NULL,
    fingerprint TEXT NOT NULL,       -- JSON
    first_seen  INTEGER NOT NULL,
    UNIQUE (map, digest)
);

CREATE TABLE runs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid        TEXT NOT NULL UNIQUE,
    player      INTEGER NOT NULL REFERENCES players (id),
    name        TEXT NOT NULL,       -- as the player spelled it
    map         INTEGER NOT NULL REFERENCES maps (id),
    version     INTEGER REFERENCES versions (id),   -- null if imported
    board       INTEGER NOT NULL,    -- 0 for the scoring board, else the version
    server      INTEGER NOT NULL REFERENCES clients (id),
    time_ms     INTEGER NOT NULL,
    command_ms  INTEGER,
    wall_ms     INTEGER NOT NULL,
    clock       TEXT NOT NULL,
    date        INTEGER NOT NULL,
    splits      TEXT NOT NULL,       -- JSON
    completions INTEGER NOT NULL,
    unranked    TEXT,
    held        INTEGER NOT NULL,
    removed_by  TEXT,                -- 'server' or 'moderator'
    record      INTEGER NOT NULL DEFAULT 0,   -- whether it was a world record when it arrived
    replay      TEXT NOT NULL DEFAULT 'none', -- or 'wanted', 'lost', 'stored'
    verdict     TEXT                 -- JSON
);
CREATE INDEX runs_by_player ON runs (player, map);
CREATE INDEX runs_by_date ON runs (map, board, date, time_ms);
CREATE INDEX runs_by_command_clock ON runs (map, board, time_ms, date, id, player)
    WHERE clock <> 'imported' AND unranked IS NULL AND held = 0 AND removed_by IS NULL;
CREATE INDEX runs_held ON runs (player, server) WHERE held = 1;
CREATE INDEX runs_records ON runs (date) WHERE record = 1;
CREATE INDEX runs_wanting_replay ON runs (server) WHERE replay = 'wanted';

CREATE VIEW counted_runs AS
SELECT * FROM runs WHERE unranked IS NULL AND held = 0 AND removed_by IS NULL
    AND player NOT IN (SELECT id FROM players WHERE banned IS NOT NULL);

-- Each player's fastest counted run on each board.
CREATE TABLE bests (
    player      INTEGER NOT NULL REFERENCES players (id),
    map         INTEGER NOT NULL REFERENCES maps (id),
    board       INTEGER NOT NULL,
    run         INTEGER NOT NULL REFERENCES runs (id),
    time_ms     INTEGER NOT NULL,
    date        INTEGER NOT NULL,
    completions INTEGER NOT NULL,
    PRIMARY KEY (player, map, board)
);
CREATE INDEX bests_by_rank ON bests (map, board, time_ms, date, run, player);

CREATE TABLE replays (
    run  INTEGER NOT NULL PRIMARY KEY REFERENCES runs (id),
    data BLOB NOT NULL
);

-- Bests that wait for a verdict.
CREATE TABLE verifications (
    run          INTEGER NOT NULL PRIMARY KEY REFERENCES runs (id),
    verifier     INTEGER REFERENCES clients (id),
    leased_until INTEGER NOT NULL DEFAULT 0,
    attempts     INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE flags (
    run       INTEGER NOT NULL REFERENCES runs (id),
    kind      TEXT NOT NULL,
    detail    TEXT NOT NULL,
    dismissed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, kind)
);

CREATE TABLE accounts (
    player        INTEGER NOT NULL PRIMARY KEY REFERENCES players (id),
    password_hash TEXT NOT NULL,
    created       INTEGER NOT NULL,
    approved      INTEGER NOT NULL,
    vetted        INTEGER NOT NULL DEFAULT 0,   -- whether a moderator has approved the claim
    moderator     INTEGER NOT NULL DEFAULT 0,
    hidden        INTEGER NOT NULL DEFAULT 0,
    settings      TEXT NOT NULL DEFAULT '{}',
    code_hash     TEXT,              -- of the one-time code
    code_expires  INTEGER NOT NULL DEFAULT 0,
    failures      INTEGER NOT NULL DEFAULT 0,
    locked_until  INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE logins (
    token_hash TEXT NOT NULL PRIMARY KEY,
    player     INTEGER NOT NULL REFERENCES accounts (player) ON DELETE CASCADE,
    server     INTEGER NOT NULL,     -- 0 for the website
    used       INTEGER NOT NULL
);
CREATE INDEX logins_by_player ON logins (player, server);

-- The news that heartbeats collect.
CREATE TABLE events (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    date INTEGER NOT NULL,
    body TEXT NOT NULL               -- JSON
);

CREATE TABLE filtered_words (word TEXT NOT NULL PRIMARY KEY);

CREATE TABLE overrides (
    map  INTEGER NOT NULL REFERENCES maps (id),
    kind TEXT NOT NULL,
    hash TEXT,                       -- null where the canonical version has no such file
    data BLOB,
    PRIMARY KEY (map, kind)
);
CREATE INDEX overrides_by_hash ON overrides (hash);

CREATE TABLE moderation_log (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    date      INTEGER NOT NULL,
    moderator TEXT NOT NULL,
    outcome   TEXT NOT NULL
);

CREATE TABLE counters (name TEXT NOT NULL PRIMARY KEY, value INTEGER NOT NULL);
INSERT INTO counters VALUES ('runs', 0), ('overrides_revision', 0);
