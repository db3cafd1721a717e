-- Every object that bears one of the given names, in any schema.
WITH wanted(name) AS (SELECT unnest(?::text[])::name),
found(catalog, oid, namespace, name, sort) AS (
    SELECT tableoid, oid, relnamespace, relname,
           CASE WHEN relkind IN ('i', 'I') THEN 'INDEX' WHEN relkind = 'S' THEN 'SEQUENCE' ELSE 'RELATION' END
    FROM pg_class WHERE relname IN (TABLE wanted) AND relkind <> 'c'
    UNION ALL
    SELECT t.tableoid, t.oid, typnamespace, typname, CASE WHEN c.relkind <> 'c' THEN 'ROW_TYPE' ELSE 'TYPE' END
    FROM pg_type t JOIN wanted ON typname = name LEFT JOIN pg_class c ON c.oid = typrelid
    UNION ALL
    SELECT tableoid, oid, pronamespace, proname, 'FUNCTION' FROM pg_proc WHERE proname IN (TABLE wanted)
    UNION ALL
    SELECT tableoid, oid, oprnamespace, oprname, 'OPERATOR' FROM pg_operator WHERE oprname IN (TABLE wanted)
    UNION ALL
    SELECT tableoid, oid, opcnamespace, opcname, 'OPERATOR_CLASS' FROM pg_opclass WHERE opcname IN (TABLE wanted)
    UNION ALL
    SELECT tableoid, oid, collnamespace, collname, 'COLLATION' FROM pg_collation WHERE collname IN (TABLE wanted)
    UNION ALL
    SELECT tableoid, oid, cfgnamespace, cfgname, 'TEXT_SEARCH' FROM pg_ts_config WHERE cfgname IN (TABLE wanted)
    UNION ALL
    SELECT tableoid, oid, dictnamespace, dictname, 'TEXT_SEARCH' FROM pg_ts_dict WHERE dictname IN (TABLE wanted)
)
SELECT catalog::regclass::text, f.oid, nspname AS schema, name, sort,
       EXISTS (SELECT FROM pg_depend WHERE classid = catalog AND objid = f.oid AND deptype = 'e') AS from_extension
FROM found f JOIN pg_namespace n ON n.oid = namespace
ORDER BY f.oid
