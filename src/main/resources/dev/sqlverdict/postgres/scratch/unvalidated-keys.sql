-- For each foreign key that older rows may break: the statement that drops it, and the one that adds it again.
SELECT format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname),
       format('ALTER TABLE %s ADD CONSTRAINT %I %s;', conrelid::regclass, conname, pg_get_constraintdef(oid))
FROM pg_constraint WHERE contype = 'f' AND NOT convalidated AND conparentid = 0
ORDER BY 1
