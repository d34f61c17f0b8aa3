-- The league's own tables follow, from league/tables.sql. These two tell it which maps to look at again.
ALTER TABLE maps ADD COLUMN changes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE maps ADD COLUMN recounts INTEGER NOT NULL DEFAULT 0;
DROP INDEX runs_by_board;
CREATE INDEX runs_by_board ON runs (board_id, date);
