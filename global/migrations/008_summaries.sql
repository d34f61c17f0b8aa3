-- What pages would otherwise work out from all of a board's runs. Each is kept up to date with every run.

-- The runs that count, with the dates that they rank by.
CREATE VIEW ranked_runs AS
SELECT id, player, map, board, time_ms, date + tie_shift AS date, clock FROM counted_runs;
CREATE INDEX runs_by_tie_date ON runs (map, board, (date + tie_shift), time_ms);

-- Like `bests`, among the runs that are not imported.
CREATE TABLE command_bests (
    player      INTEGER NOT NULL REFERENCES players (id),
    map         INTEGER NOT NULL REFERENCES maps (id),
    board       INTEGER NOT NULL,
    run         INTEGER NOT NULL REFERENCES runs (id),
    time_ms     INTEGER NOT NULL,
    date        INTEGER NOT NULL,
    completions INTEGER NOT NULL,
    PRIMARY KEY (player, map, board)
);
INSERT INTO command_bests
SELECT player, map, board, id, time_ms, date, finishes FROM (
    SELECT player, map, board, id, time_ms, date,
           ROW_NUMBER() OVER (PARTITION BY player, map, board ORDER BY time_ms, date, id) AS place,
           COUNT(*) OVER (PARTITION BY player, map, board) AS finishes
    FROM ranked_runs WHERE clock <> 'imported') AS ordered
WHERE place = 1;
CREATE INDEX command_bests_by_rank ON command_bests (map, board, time_ms, date, run, player);

-- Each counted run that is faster than all that are dated before it on its board.
CREATE TABLE record_history (
    map      INTEGER NOT NULL REFERENCES maps (id),
    board    INTEGER NOT NULL,
    date     INTEGER NOT NULL,
    time_ms  INTEGER NOT NULL,
    run      INTEGER NOT NULL REFERENCES runs (id),
    clock    TEXT NOT NULL,
    PRIMARY KEY (map, board, date)
);
INSERT INTO record_history
SELECT map, board, date, time_ms, id, clock FROM (
    SELECT map, board, date, time_ms, id, clock,
           MIN(time_ms) OVER (PARTITION BY map, board ORDER BY date, time_ms, id
                              ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS record
    FROM ranked_runs) AS ordered
WHERE record IS NULL OR time_ms < record;
CREATE INDEX record_history_by_date ON record_history (date, map) WHERE board = 0 AND clock <> 'imported';

CREATE TABLE board_totals (
    map             INTEGER NOT NULL REFERENCES maps (id),
    board           INTEGER NOT NULL,
    players         INTEGER NOT NULL DEFAULT 0,
    command_players INTEGER NOT NULL DEFAULT 0,
    record_date     INTEGER,                    -- of its first place
    PRIMARY KEY (map, board)
);
INSERT INTO board_totals
SELECT map, board, COUNT(*),
       (SELECT COUNT(*) FROM command_bests WHERE map = entries.map AND board = entries.board),
       (SELECT date FROM bests WHERE map = entries.map AND board = entries.board ORDER BY time_ms, date, run LIMIT 1)
FROM bests AS entries GROUP BY map, board;
CREATE INDEX board_totals_by_record ON board_totals (record_date, map) WHERE board = 0 AND record_date IS NOT NULL;

CREATE INDEX bests_by_player ON bests (player, date, run, board, map);
CREATE INDEX players_by_search ON players (points DESC, maps DESC, key, likeness, merged_into) WHERE merged_into IS NULL;
DROP INDEX runs_by_command_clock;
DROP INDEX runs_records;
DROP INDEX runs_by_date;
