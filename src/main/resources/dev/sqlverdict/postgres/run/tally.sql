-- From version 16 on, adding a page to a table fetches no block, so the first rows of an empty table count only as written.
SELECT oid, blocks, written
FROM pg_catalog.pg_class, pg_stat_get_xact_blocks_fetched(oid) AS blocks,
     LATERAL (SELECT CASE WHEN relkind = 'r' AND relpersistence <> 't' THEN pg_stat_get_xact_tuples_inserted(oid)
         + pg_stat_get_xact_tuples_updated(oid) + pg_stat_get_xact_tuples_deleted(oid) ELSE 0 END) AS counted (written)
WHERE oid >= 16384 AND (blocks > 0 OR written > 0)
