SELECT indexrelid, nspname AS schema, i.relname AS name, quote_ident(spcname) AS tablespace, array_remove(
    ARRAY['COMMENT ON INDEX ' || qualified || ' IS ' || quote_literal(obj_description(i.oid, 'pg_class')),
          CASE WHEN indisclustered THEN format('ALTER TABLE %I.%I CLUSTER ON %I', nspname, t.relname, i.relname) END]
    || ARRAY(SELECT format('ALTER INDEX %s ALTER %s SET STATISTICS %s', qualified, attnum, attstattarget)
             FROM pg_attribute WHERE attrelid = i.oid AND attstattarget >= 0 ORDER BY attnum), NULL) AS statements
FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_class t ON t.oid = indrelid
JOIN pg_namespace n ON n.oid = i.relnamespace LEFT JOIN pg_tablespace s ON s.oid = i.reltablespace,
format('%I.%I', nspname, i.relname) qualified
WHERE NOT indisunique
