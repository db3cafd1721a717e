SELECT r.oid, r.nspname AS schema, r.relname AS table, c.relname AS name, pg_get_indexdef(c.oid) AS definition,
       i.indisunique AS unique, i.indimmediate AS immediate, i.indisvalid AS valid,
       i.indisreplident OR c.oid IN (SELECT conindid FROM pg_constraint) AS backs_constraint,
       CASE c.relkind WHEN 'I' THEN (SELECT sum(pg_relation_size(relid)) FROM pg_partition_tree(c.oid))
                      ELSE pg_relation_size(c.oid) END AS bytes,
       n.nspname AS parent_schema, parent.relname AS parent_name
FROM relation r
JOIN pg_index i ON i.indrelid = r.oid
JOIN pg_class c ON c.oid = i.indexrelid
LEFT JOIN pg_inherits ON inhrelid = c.oid
LEFT JOIN chunk_index ON part = c.oid
LEFT JOIN pg_class parent ON parent.oid = coalesce(inhparent, whole)
LEFT JOIN pg_namespace n ON n.oid = parent.relnamespace
ORDER BY r.oid, i.indisprimary DESC, c.relname
