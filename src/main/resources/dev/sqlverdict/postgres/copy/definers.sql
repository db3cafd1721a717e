-- Of the given views and functions, each with a table that it reads: those that read as their owner, under a policy.
SELECT DISTINCT catalog, reader AS oid, coalesce(v.oid::regclass::text, p.oid::regprocedure::text) AS signature, rolname AS owner
FROM unnest(?::text[], ?::bigint[]::oid[], ?::bigint[]::oid[]) AS given(catalog, reader, target)
JOIN pg_class t ON t.oid = target AND t.relrowsecurity
LEFT JOIN pg_class v ON catalog = 'pg_class' AND v.oid = reader
LEFT JOIN pg_proc p ON catalog = 'pg_proc' AND p.oid = reader AND prosecdef
JOIN pg_roles r ON r.oid = coalesce(v.relowner, proowner)
WHERE NOT rolsuper AND NOT rolbypassrls AND (t.relforcerowsecurity OR NOT pg_has_role(r.oid, t.relowner, 'USAGE'))
