-- The indexes of a table, and NULL for the table itself, that are over 2% and a page larger than the planner was told.
-- VACUUM joins no index pages, and gives a table's empty end back only if that is a sixteenth of it or 1,000 pages.
SELECT CASE WHEN oid <> own THEN oid::regclass::text END
FROM pg_class, CAST(? AS regclass) AS own
WHERE (oid = own OR oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = own))
  AND pg_relation_size(oid) / current_setting('block_size')::int > relpages * 1.02 + 1
