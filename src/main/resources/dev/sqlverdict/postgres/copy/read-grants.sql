-- For each of the given relations, the roles that may read it. The role 0 is PUBLIC.
SELECT nspname, relname, coalesce(readers.any_column, '{}') AS any_column, coalesce(readers.all_columns, '{}') AS all_columns,
       EXISTS (SELECT FROM pg_options_to_table(reloptions) WHERE option_name = 'security_barrier' AND option_value::bool) AS barrier
FROM pg_class c
JOIN pg_namespace n ON n.oid = relnamespace,
LATERAL (
    SELECT array_agg(DISTINCT grantee::text) AS any_column,
           array_agg(DISTINCT grantee::text) FILTER (WHERE whole AND has_schema_privilege(grantee, n.oid, 'USAGE')) AS all_columns
    FROM (SELECT coalesce(relacl, acldefault('r', relowner)), true
          UNION ALL
          SELECT attacl, false FROM pg_attribute WHERE attrelid = c.oid AND NOT attisdropped) granted (acl, whole),
         aclexplode(acl)
    WHERE privilege_type = 'SELECT' AND grantee NOT IN (SELECT oid FROM pg_roles WHERE rolsuper)) readers
WHERE c.oid = ANY (?::bigint[]::oid[])
