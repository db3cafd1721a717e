SELECT n.nspname AS schema, p.proname AS name,
       bool_and(p.prokind = 'f' AND p.provolatile <> 'v' AND NOT p.proretset) AS stable
FROM pg_proc p
JOIN pg_namespace n ON n.oid = p.pronamespace
GROUP BY n.nspname, p.proname
