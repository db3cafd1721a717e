-- The columns of the given tables.
SELECT attrelid, attnum, attname AS name, format_type(atttypid, atttypmod) AS type,
       concat(CASE WHEN attcollation <> typcollation THEN ' COLLATE ' || attcollation::regcollation END,
              CASE WHEN attgenerated <> '' THEN format(' GENERATED ALWAYS AS (%s) %s', pg_get_expr(adbin, adrelid),
                  CASE attgenerated WHEN 's' THEN 'STORED' ELSE 'VIRTUAL' END) END,
              CASE WHEN attnotnull AND k.convalidated IS NOT FALSE THEN concat(
                  ' CONSTRAINT ' || quote_ident(conname), ' NOT NULL', CASE WHEN connoinherit THEN ' NO INHERIT' END) END) AS clauses,
       array_remove(ARRAY[
           CASE WHEN attstattarget >= 0 THEN 'SET STATISTICS ' || attstattarget END,
           CASE WHEN attstorage <> typstorage THEN 'SET STORAGE '
               || CASE attstorage WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' ELSE 'EXTENDED' END END,
           'SET COMPRESSION ' || CASE attcompression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END,
           'SET (' || array_to_string(attoptions, ', ') || ')'], NULL) AS options,
       attgenerated <> '' AS generated, attislocal AS local, has_column_privilege(attrelid, attnum, 'SELECT') AS readable,
       -- The binary form of other types is missing, holds object ids, or may differ between versions of an extension.
       (WITH RECURSIVE inner_type AS (
            SELECT t.oid, t.typname, t.typtype, t.typsend, t.typbasetype, t.typelem
            UNION ALL
            SELECT i.oid, i.typname, i.typtype, i.typsend, i.typbasetype, i.typelem
            FROM inner_type o JOIN pg_type i ON i.oid = greatest(o.typbasetype, o.typelem))
        SELECT bool_and(typtype IN ('e', 'd') OR typsend = 'array_send'::regproc
                        OR oid < 10000 AND typsend <> 0 AND typtype <> 'c' AND typname NOT LIKE 'reg%')
        FROM inner_type) AS portable_binary
FROM pg_attribute
JOIN pg_type t ON t.oid = atttypid
LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
LEFT JOIN pg_constraint k ON conrelid = attrelid AND contype = 'n' AND conkey = ARRAY[attnum]
WHERE attrelid = ANY (?::bigint[]::oid[]) AND attnum > 0 AND NOT attisdropped
ORDER BY attrelid, attnum
