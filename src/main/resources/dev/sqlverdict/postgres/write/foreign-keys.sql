-- Each foreign key as it was declared, without its copies for partitions.
SELECT own_schema.nspname AS schema, own.relname AS name, target_schema.nspname AS target_schema, target.relname AS target_name,
       confdeltype AS on_delete, confupdtype AS on_update,
       ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey)
             ORDER BY array_position(conkey, attnum)) AS columns,
       ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = confrelid AND attnum = ANY (confkey)) AS target_columns
FROM pg_constraint
JOIN pg_class own ON own.oid = conrelid
JOIN pg_namespace own_schema ON own_schema.oid = own.relnamespace
JOIN pg_class target ON target.oid = confrelid
JOIN pg_namespace target_schema ON target_schema.oid = target.relnamespace
WHERE contype = 'f' AND conparentid = 0
ORDER BY own.oid, conname
