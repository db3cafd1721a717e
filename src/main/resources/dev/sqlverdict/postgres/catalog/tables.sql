SELECT r.oid, r.nspname AS schema, r.relname AS name, r.relkind AS kind, e.rows, size.bytes,
       parent.nspname AS parent_schema, parent.relname AS parent_name,
       CASE WHEN r.relispartition THEN pg_get_partition_constraintdef(r.oid) END AS partition_condition,
       CASE WHEN r.relkind IN ('v', 'm') THEN btrim(pg_get_viewdef(r.oid), ' ;') END AS definition,
       r.relkind = 'r' AND e.members > 1 AS inherited, r.relrowsecurity AS row_security,
       ARRAY(SELECT pg_get_expr(conbin, conrelid) FROM pg_constraint
             WHERE conrelid = r.oid AND contype = 'c' AND convalidated AND NOT (connoinherit AND e.members > 1)
             ORDER BY conname) AS checks
FROM relation r
JOIN extent e ON e.head = r.oid
JOIN (SELECT head, sum(pg_table_size(member)) AS bytes FROM family GROUP BY head) size ON size.head = r.oid
LEFT JOIN pg_inherits i ON i.inhrelid = r.oid AND (r.relispartition OR (i.inhrelid, i.inhparent) IN (TABLE chunk))
LEFT JOIN relation parent ON parent.oid = i.inhparent
ORDER BY r.nspname, r.relname
