-- Each table's counters, added up into every partitioned table or hypertable above it.
SELECT nspname AS schema, relation.relname AS name,
       sum(n_tup_ins) AS inserted, sum(n_tup_upd) AS updated, sum(n_tup_hot_upd) AS hot_updated, sum(n_tup_del) AS deleted,
       sum(n_live_tup) AS live_rows, sum(seq_scan) AS sequential_scans, sum(idx_scan) AS index_scans
FROM pg_stat_user_tables counters
JOIN pg_class part ON part.oid = counters.relid AND part.relkind <> 'p'
CROSS JOIN LATERAL (SELECT part.oid UNION SELECT relid::oid FROM pg_partition_ancestors(part.oid)
                    UNION SELECT whole FROM chunk WHERE chunk.part = part.oid) above (oid)
JOIN pg_class relation ON relation.oid = above.oid
JOIN pg_namespace ON pg_namespace.oid = relation.relnamespace
GROUP BY 1, 2
