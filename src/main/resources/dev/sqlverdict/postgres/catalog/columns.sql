-- NOT NULL counts only if it holds in each table that inherits the column, and was not added NOT VALID.
, enforced AS (
    SELECT head, attname,
           bool_and(attnotnull AND NOT EXISTS (
               SELECT FROM pg_constraint
               WHERE conrelid = attrelid AND contype = 'n' AND conkey = ARRAY[attnum] AND NOT convalidated)) AS not_null
    FROM family JOIN pg_attribute ON attrelid = member AND attnum > 0
    GROUP BY head, attname
), statistics AS MATERIALIZED (
    SELECT DISTINCT ON (schemaname, tablename, attname)
           schemaname, tablename, attname, null_frac, n_distinct, avg_width, correlation, most_common_freqs,
           most_common_vals::text::text[] AS common, histogram_bounds::text::text[] AS bounds
    FROM pg_stats
    WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
    ORDER BY schemaname, tablename, attname, inherited DESC
)
SELECT r.oid, a.attname AS name, a.atttypid AS type, a.atttypmod AS modifier, format_type(a.atttypid, a.atttypmod) AS sql,
       n.not_null, r.relkind IN ('r', 'p') AS stored, a.attgenerated <> '' AS generated,
       (SELECT collname FROM pg_collation WHERE oid = a.attcollation AND collprovider <> 'd') AS collation,
       s.attname IS NOT NULL AS analyzed, s.null_frac, s.avg_width, s.correlation, s.common, s.most_common_freqs, s.bounds,
       CASE WHEN s.n_distinct < 0 THEN round(-s.n_distinct * e.rows) ELSE s.n_distinct END AS distinct
FROM relation r
JOIN extent e ON e.head = r.oid
JOIN pg_attribute a ON a.attrelid = r.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN enforced n ON n.head = r.oid AND n.attname = a.attname
LEFT JOIN statistics s ON (s.schemaname, s.tablename, s.attname) = (r.nspname, r.relname, a.attname)
ORDER BY r.oid, a.attnum
