-- The user's routines that may read tables. One marked immutable promises that it does not.
SELECT DISTINCT proname
FROM pg_proc
JOIN pg_language ON pg_language.oid = prolang
JOIN pg_namespace ON pg_namespace.oid = pronamespace
WHERE lanname NOT IN ('c', 'internal') AND provolatile <> 'i'
  AND nspname NOT IN ('pg_catalog', 'information_schema', 'sqlverdict')
