-- The name that this one was merged with. `merged_into` is where that chain of merges ends.
ALTER TABLE players ADD COLUMN merged_with INTEGER;
UPDATE players SET merged_with = merged_into;
CREATE INDEX players_merged ON players (merged_into) WHERE merged_into IS NOT NULL;
-- The player whose ban this one took on, by a merge or as a new look-alike.
ALTER TABLE players ADD COLUMN ban_from INTEGER;
-- Whether a claim on the name has ended. Without this, a guest's run means that a restore has lost the claim.
ALTER TABLE players ADD COLUMN freed INTEGER NOT NULL DEFAULT 0;

-- The server on which the name was claimed, 0 for the website, and what the claimant told the moderators.
ALTER TABLE accounts ADD COLUMN claimed_on INTEGER;
ALTER TABLE accounts ADD COLUMN note TEXT NOT NULL DEFAULT '';
-- Of the code with which a lost password is replaced.
ALTER TABLE accounts ADD COLUMN reset_hash TEXT;
ALTER TABLE accounts ADD COLUMN reset_expires INTEGER NOT NULL DEFAULT 0;

-- A login that has ended still vouches for the runs that were set before then.
ALTER TABLE logins ADD COLUMN ended INTEGER;
-- A hash of the token and the player's network. A login that has one works on every game server.
ALTER TABLE logins ADD COLUMN network TEXT;

-- A hash of the website's form, by which a second click is recognised.
ALTER TABLE moderation_log ADD COLUMN form TEXT;

CREATE INDEX runs_removed ON runs (date) WHERE removed_by IS NOT NULL;
