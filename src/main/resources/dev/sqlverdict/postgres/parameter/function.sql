-- The body and parameter names of a function in SQL, by its name, its schema (or '') and the number of arguments in a call.
SELECT coalesce(
         regexp_replace(regexp_replace(pg_get_function_sqlbody(p.oid), '^BEGIN ATOMIC|END$', '', 'g'), '^RETURN', 'SELECT'),
         p.prosrc) AS body,
       coalesce(p.proargnames[:p.pronargs], '{}') AS parameters,
       coalesce(p.proargnames[p.pronargs + 1:], '{}') AS results
FROM pg_proc p
JOIN pg_namespace n ON n.oid = p.pronamespace
JOIN pg_language l ON l.oid = p.prolang
WHERE l.lanname = 'sql' AND p.prokind = 'f' AND n.nspname <> 'pg_catalog' AND p.proname = %1$s
  AND (n.nspname = %2$s OR (%2$s = '' AND pg_function_is_visible(p.oid)))
  AND %3$d BETWEEN p.pronargs - p.pronargdefaults AND p.pronargs
ORDER BY p.oid
