-- The classic mod stored a space as `_`, so names that differ only in that look alike.
UPDATE players SET likeness = REPLACE(likeness, ' ', '_') WHERE likeness LIKE '% %';
