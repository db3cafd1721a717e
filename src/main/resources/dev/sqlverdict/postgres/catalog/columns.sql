-- Statistics are looked up column by column: a plain join to pg_stats is planned as a nested loop over all of it.
SELECT r.oid, a.attname AS name, a.atttypid AS type, a.atttypmod AS modifier, format_type(a.atttypid, a.atttypmod) AS sql,
       a.not_null, r.relkind IN ('r', 'p') AS stored, a.attgenerated <> '' AS generated,
       (SELECT collname FROM pg_collation WHERE oid = a.attcollation AND collprovider <> 'd') AS collation,
       s.attname IS NOT NULL AS analyzed, s.null_frac, s.avg_width, s.correlation, s.most_common_freqs,
       s.most_common_vals::text::text[] AS common, s.histogram_bounds::text::text[] AS bounds,
       CASE WHEN s.n_distinct < 0 THEN round(-s.n_distinct * e.rows) ELSE s.n_distinct END AS distinct
FROM relation r
JOIN extent e ON e.head = r.oid
JOIN (
    -- NOT NULL counts only if it holds in each table that inherits the column, and was not added NOT VALID.
    SELECT head, member, attname, attnum, atttypid, atttypmod, attgenerated, attcollation,
           bool_and(attnotnull AND NOT EXISTS (
               SELECT FROM pg_constraint
               WHERE conrelid = attrelid AND contype = 'n' AND conkey = ARRAY[attnum] AND NOT convalidated
           )) OVER (PARTITION BY head, attname) AS not_null
    FROM family JOIN pg_attribute ON attrelid = member AND attnum > 0 AND NOT attisdropped
) a ON a.head = r.oid AND a.member = r.oid
LEFT JOIN LATERAL (
    SELECT * FROM pg_stats
    WHERE (schemaname, tablename, attname) = (r.nspname, r.relname, a.attname)
    ORDER BY inherited DESC LIMIT 1
) s ON true
ORDER BY r.oid, a.attnum
