-- A database in the shape of Q2 Jump Refresh's: one name is not UTF-8, and one time has lost its map.
CREATE TABLE Users (UserId INTEGER PRIMARY KEY, UserName TEXT, LastSeen TEXT);
CREATE TABLE Maps (MapId INTEGER PRIMARY KEY, MapName TEXT, DateAdded TEXT);
CREATE TABLE MapTimes (MapId INT, UserId INT, TimeMs INT, PMoveTimeMs INT, Date TEXT, Completions INT, Replay BLOB);

INSERT INTO Users VALUES (1, 'Ann', '2021-03-04 05:06:07'), (2, CAST(x'c26f62' AS TEXT), NULL);
INSERT INTO Maps VALUES (1, 'lane', '2021-01-01 00:00:00');
INSERT INTO MapTimes VALUES
    (1, 1, 2984, 2984, '2021-03-04 05:06:07', 2, zeroblob(48 * 29)),
    (1, 2, 3328, NULL, '2021-03-05 05:06:07', 1, NULL),
    (7, 1, 1000, NULL, '2021-03-06 05:06:07', 1, NULL);
