-- One index, with the collation and the operator class of each key.
SELECT t.relname AS table_name, pg_get_indexdef(indexrelid) AS definition,
       ARRAY(SELECT coalesce(collname, '') FROM unnest(indcollation::oid[]) WITH ORDINALITY key (id, place)
             LEFT JOIN pg_collation ON oid = id ORDER BY place) AS collations,
       ARRAY(SELECT opcname FROM unnest(indclass::oid[]) WITH ORDINALITY key (id, place)
             JOIN pg_opclass ON oid = id ORDER BY place) AS classes
FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_class t ON t.oid = indrelid
JOIN pg_namespace n ON n.oid = i.relnamespace
WHERE nspname = ? AND i.relname = ?
