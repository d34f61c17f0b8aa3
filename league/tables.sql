-- The league's tables, which a port and the service both have. This file is part of a migration of each.
-- They name runs, maps and players without foreign keys: what a run counts for is looked up whenever it matters.

-- Derived: each map as it was last graded.
CREATE TABLE grades (
    map       INTEGER NOT NULL PRIMARY KEY,
    revision  INTEGER NOT NULL,
    listed    INTEGER NOT NULL,
    graded_at INTEGER NOT NULL,
    players   INTEGER NOT NULL,
    tier      INTEGER,
    medals    TEXT                    -- JSON
);

-- Derived: each player's part in that.
CREATE TABLE merits (
    map      INTEGER NOT NULL,
    player   INTEGER NOT NULL,
    run      INTEGER,                 -- null for a medal from an earlier board
    time_ms  INTEGER NOT NULL,
    date     INTEGER NOT NULL,
    medal    INTEGER,
    nearness INTEGER,                 -- null on a board that is too small to tell
    points   INTEGER NOT NULL,
    PRIMARY KEY (map, player)
);
CREATE INDEX merits_by_player ON merits (player, date, map, run);

-- Derived: the sums of `merits` over the listed maps.
CREATE TABLE masters (
    player   INTEGER NOT NULL PRIMARY KEY,
    points   INTEGER NOT NULL,
    maps     INTEGER NOT NULL,
    bronze   INTEGER NOT NULL,
    silver   INTEGER NOT NULL,
    gold     INTEGER NOT NULL,
    platinum INTEGER NOT NULL,
    nearness INTEGER NOT NULL,
    paced    INTEGER NOT NULL,        -- how many maps `nearness` is the sum of
    pace     INTEGER NOT NULL
);
CREATE INDEX masters_by_points ON masters (points DESC, player) WHERE maps > 0;
CREATE INDEX masters_by_pace ON masters (pace) WHERE maps > 0;

-- A medal belongs to the run that won it, so it follows a merge and goes with a removal.
CREATE TABLE medals (
    map   INTEGER NOT NULL,
    run   INTEGER NOT NULL,
    medal INTEGER NOT NULL,           -- 0 for bronze to 3
    PRIMARY KEY (map, run)
);

-- What moderators have set, and what the players' opinions come to.
CREATE TABLE map_labels (
    map    INTEGER NOT NULL PRIMARY KEY,
    tier   INTEGER,
    medals TEXT,                      -- JSON
    stars  INTEGER NOT NULL DEFAULT 0,
    raters INTEGER NOT NULL DEFAULT 0,
    tags   TEXT NOT NULL DEFAULT '[]' -- JSON
);

-- An opinion belongs to the run that entitled its player to one, so it follows a merge and goes with a ban.
CREATE TABLE opinions (
    map   INTEGER NOT NULL,
    run   INTEGER NOT NULL,
    date  INTEGER NOT NULL,
    stars INTEGER,
    tags  TEXT NOT NULL,              -- JSON
    PRIMARY KEY (map, run)
);

CREATE TABLE losses (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    map    INTEGER NOT NULL,
    run    INTEGER NOT NULL,
    beaten INTEGER NOT NULL,
    loser  INTEGER NOT NULL,          -- the player of `beaten`
    place  INTEGER NOT NULL,
    UNIQUE (run, beaten)
);
CREATE INDEX losses_by_loser ON losses (loser, id);
CREATE INDEX losses_by_map ON losses (map, id);

CREATE TABLE losses_heard (name TEXT NOT NULL PRIMARY KEY, loss INTEGER NOT NULL);

CREATE TABLE days (
    day       INTEGER NOT NULL PRIMARY KEY,   -- since 1970
    map       INTEGER NOT NULL,
    changes   INTEGER NOT NULL DEFAULT -1,    -- the map's when the results were worked out; once closed, its recounts
    closed    INTEGER NOT NULL DEFAULT 0,
    announced TEXT                            -- the podium, as last given out
);
CREATE INDEX days_by_map ON days (map, day);

-- The runs that arrived in time for their day.
CREATE TABLE day_runs (day INTEGER NOT NULL, run INTEGER NOT NULL, PRIMARY KEY (day, run));

-- Derived from those of them that count.
CREATE TABLE day_results (
    day    INTEGER NOT NULL,
    place  INTEGER NOT NULL,
    player INTEGER NOT NULL,
    run    INTEGER NOT NULL,
    points INTEGER NOT NULL,
    PRIMARY KEY (day, place)
);
CREATE INDEX day_results_by_player ON day_results (player, day);

CREATE TABLE cups (
    uid        TEXT NOT NULL PRIMARY KEY,
    server     INTEGER NOT NULL,      -- 0 on a port
    created    INTEGER NOT NULL,
    body       TEXT NOT NULL,         -- JSON
    open_until INTEGER NOT NULL,      -- until when it takes runs that arrive late
    changes    INTEGER NOT NULL       -- the sum of its maps', when it last took them
);
CREATE INDEX cups_by_age ON cups (created);

CREATE TABLE cup_runs (cup TEXT NOT NULL, round INTEGER NOT NULL, run INTEGER NOT NULL, PRIMARY KEY (cup, round, run));
