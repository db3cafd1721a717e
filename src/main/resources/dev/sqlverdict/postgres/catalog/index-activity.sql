-- Each index's state and scans, with those of its parts. Sizes are the catalog's, since asking for the real one takes a lock.
SELECT nspname AS schema, relation.relname AS name, indexed.relname AS table_name, bool_and(whole.indisvalid) AS valid,
       sum(pg_stat_get_numscans(part.oid)) AS scans,
       sum(greatest(part.relpages, 0)::bigint) * current_setting('block_size')::bigint AS bytes
FROM pg_class part
CROSS JOIN LATERAL (SELECT part.oid UNION SELECT relid::oid FROM pg_partition_ancestors(part.oid)
                    UNION SELECT chunk_index.whole FROM chunk_index WHERE chunk_index.part = part.oid) above (oid)
JOIN pg_class relation ON relation.oid = above.oid
JOIN pg_index whole ON whole.indexrelid = relation.oid
JOIN pg_class indexed ON indexed.oid = whole.indrelid
JOIN pg_namespace ON pg_namespace.oid = relation.relnamespace
WHERE part.relkind IN ('i', 'I') AND nspname NOT IN ('pg_catalog', 'pg_toast')
GROUP BY 1, 2, 3
