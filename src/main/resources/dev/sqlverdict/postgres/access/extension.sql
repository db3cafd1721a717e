-- One row if the extension can be had, with the prefix that its objects need on this search path.
SELECT e.oid IS NOT NULL AS installed,
       CASE WHEN n.nspname <> ALL (pg_catalog.current_schemas(true)) THEN pg_catalog.quote_ident(n.nspname) || '.' ELSE '' END AS prefix
FROM pg_catalog.pg_available_extensions a
LEFT JOIN pg_catalog.pg_extension e ON e.extname = a.name
LEFT JOIN pg_catalog.pg_namespace n ON n.oid = e.extnamespace
WHERE a.name = ?
