-- The names of all objects that a statement could name and that are not the server's own.
SELECT DISTINCT name FROM (
    SELECT oid, relnamespace, relname FROM pg_class WHERE relkind NOT IN ('i', 'I')
    UNION ALL SELECT oid, typnamespace, typname FROM pg_type WHERE typarray <> 0
    UNION ALL SELECT oid, pronamespace, proname FROM pg_proc
    UNION ALL SELECT oid, oprnamespace, oprname FROM pg_operator
    UNION ALL SELECT oid, opcnamespace, opcname FROM pg_opclass
    UNION ALL SELECT oid, collnamespace, collname FROM pg_collation
    UNION ALL SELECT oid, cfgnamespace, cfgname FROM pg_ts_config
    UNION ALL SELECT oid, dictnamespace, dictname FROM pg_ts_dict
) object(id, namespace, name)
JOIN pg_namespace n ON n.oid = namespace
WHERE id >= 16384 AND nspname !~ '^pg_(toast|temp)'
