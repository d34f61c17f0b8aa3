-- The league's own tables follow, from league/tables.sql. These two tell it which maps to look at again.
ALTER TABLE maps ADD COLUMN changes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE maps ADD COLUMN recounts INTEGER NOT NULL DEFAULT 0;
