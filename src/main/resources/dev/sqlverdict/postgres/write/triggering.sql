-- The tables and views with a trigger of the user's that fires.
SELECT DISTINCT nspname AS schema, relname AS name
FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid JOIN pg_namespace n ON n.oid = relnamespace
WHERE NOT tgisinternal AND tgenabled IN ('O', 'A')
