-- A package is one version of a map with all of its files. Those lie in the library's folder, by hash.
CREATE TABLE packages (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    uid         TEXT NOT NULL UNIQUE,
    map         INTEGER NOT NULL REFERENCES maps (id),
    status      TEXT NOT NULL,       -- 'waiting', 'current', 'former', 'played' or 'rejected'
    core        TEXT NOT NULL,       -- a hash of its BSP and overrides
    plays       TEXT NOT NULL,       -- a hash of its fingerprint, less the physics
    fingerprint TEXT NOT NULL,       -- JSON
    defaults    TEXT NOT NULL,       -- JSON: the default map settings that the fingerprint assumes
    checked     TEXT NOT NULL,       -- JSON: its verdict
    sender      TEXT NOT NULL,
    account     INTEGER REFERENCES players (id),
    credits     TEXT NOT NULL,       -- JSON: as its sender gave them
    added       INTEGER NOT NULL,
    rejection   TEXT                 -- the moderator's reason
);
CREATE INDEX packages_by_map ON packages (map, plays);
CREATE INDEX packages_waiting ON packages (id) WHERE status = 'waiting';
CREATE INDEX packages_by_account ON packages (account) WHERE account IS NOT NULL;

CREATE TABLE package_files (
    package INTEGER NOT NULL REFERENCES packages (id),
    path    TEXT NOT NULL,
    hash    TEXT,                    -- null if it is needed, and did not come
    size    INTEGER,
    PRIMARY KEY (package, path)
);
CREATE INDEX package_files_by_path ON package_files (path);
CREATE INDEX package_files_by_hash ON package_files (hash);

-- What is served under each name of a texture, sky, sound or model, and what was served before.
CREATE TABLE assets (path TEXT NOT NULL PRIMARY KEY, hash TEXT NOT NULL, size INTEGER NOT NULL);
CREATE INDEX assets_by_hash ON assets (hash);
CREATE TABLE replaced_assets (path TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (path, hash));
CREATE INDEX replaced_assets_by_hash ON replaced_assets (hash);

-- The maps that have a current package, in the order in which they got one.
CREATE TABLE library_maps (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    map     INTEGER NOT NULL UNIQUE REFERENCES maps (id),
    package INTEGER NOT NULL UNIQUE REFERENCES packages (id),
    stamp   TEXT NOT NULL,           -- differs after any change to its files
    credits TEXT NOT NULL            -- JSON
);

-- New maps and versions, for game servers and Discord to announce.
CREATE TABLE arrivals (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    body TEXT NOT NULL               -- JSON
);

-- The hashes of files that `maps add` has read, by a hash of their path, size and date.
CREATE TABLE hashed_files (stamp TEXT NOT NULL PRIMARY KEY, hash TEXT NOT NULL, size INTEGER NOT NULL);
