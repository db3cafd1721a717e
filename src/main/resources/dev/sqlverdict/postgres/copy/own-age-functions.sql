-- For each function age of the user's that takes one argument and lies in one of the given schemas, the statement that makes a
-- forwarding function in the private schema. An argument type that already has a function there is left out.
SELECT DISTINCT ON (p.proargtypes[0]) format(
    'CREATE FUNCTION sqlverdict.age(%s) RETURNS %s LANGUAGE sql %s PARALLEL %s AS %L',
    format_type(p.proargtypes[0], NULL),
    pg_get_function_result(p.oid),
    CASE p.provolatile WHEN 'i' THEN 'IMMUTABLE' WHEN 's' THEN 'STABLE' ELSE 'VOLATILE' END,
    CASE p.proparallel WHEN 's' THEN 'SAFE' WHEN 'r' THEN 'RESTRICTED' ELSE 'UNSAFE' END,
    format('SELECT %s %I.age($1)', CASE WHEN p.proretset THEN '* FROM' END, n.nspname))
FROM pg_proc p
JOIN pg_namespace n ON n.oid = p.pronamespace
JOIN unnest(?::name[]) WITH ORDINALITY AS path (name, place) ON path.name = n.nspname
WHERE p.proname = 'age' AND p.prokind = 'f' AND p.provariadic = 0
  AND p.pronargs >= 1 AND p.pronargs - p.pronargdefaults <= 1
  AND NOT EXISTS (
    SELECT FROM pg_proc made
    WHERE made.proname = 'age' AND made.pronamespace = 'sqlverdict'::regnamespace AND made.proargtypes[0] = p.proargtypes[0])
ORDER BY p.proargtypes[0], path.place
