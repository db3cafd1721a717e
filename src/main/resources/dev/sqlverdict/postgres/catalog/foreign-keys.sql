SELECT r.oid, target.nspname AS target_schema, target.relname AS target_name, k.convalidated AS validated,
       k.condeferrable AS deferrable,
       ARRAY(SELECT attname::text FROM unnest(k.conkey) WITH ORDINALITY u (number, place)
             JOIN pg_attribute ON attrelid = k.conrelid AND attnum = number ORDER BY place) AS columns,
       ARRAY(SELECT attname::text FROM unnest(k.confkey) WITH ORDINALITY u (number, place)
             JOIN pg_attribute ON attrelid = k.confrelid AND attnum = number ORDER BY place) AS target_columns
FROM relation r
JOIN pg_constraint k ON k.conrelid = r.oid AND k.contype = 'f'
JOIN relation target ON target.oid = k.confrelid
-- A reference to a partitioned table has an internal row for each partition, which does not hold by itself.
WHERE NOT EXISTS (SELECT FROM pg_constraint parent WHERE parent.oid = k.conparentid AND parent.confrelid <> k.confrelid)
ORDER BY r.oid, k.conname
