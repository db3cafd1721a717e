-- The table, the tables below it, and the indexes of them all: what CREATE INDEX and ANALYZE may touch.
WITH RECURSIVE family AS (
    SELECT ?::regclass::oid AS member
    UNION
    SELECT inhrelid FROM family JOIN pg_inherits ON inhparent = member
)
SELECT oid, relpages, reltuples, relallvisible,
       ARRAY(SELECT s.oid FROM pg_statistic_ext s WHERE stxrelid = c.oid) AS objects
FROM pg_class c
WHERE oid IN (SELECT member FROM family UNION ALL SELECT indexrelid FROM family JOIN pg_index ON indrelid = member)
