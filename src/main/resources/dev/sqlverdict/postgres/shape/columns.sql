-- The statistics of a table's columns: of its own rows, or for a partitioned table of its partitions'.
SELECT a.attname AS name, atttypid AS type, null_frac, avg_width, correlation, most_common_freqs,
       most_common_vals::text::text[] AS common, histogram_bounds::text::text[] AS bounds,
       CASE WHEN n_distinct < 0 THEN round(-n_distinct * ?) ELSE n_distinct END AS distinct
FROM pg_class c
JOIN pg_namespace n ON n.oid = relnamespace
JOIN pg_attribute a ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped,
LATERAL (SELECT * FROM pg_stats
         WHERE (schemaname, tablename, attname, inherited) = (nspname, relname, a.attname, relkind = 'p') LIMIT 1) s
WHERE c.oid = ?::oid
ORDER BY attnum
