-- The user's triggers that fire, each with its table or view.
SELECT nspname AS schema, relname AS name, prosrc AS body
FROM pg_trigger
JOIN pg_class c ON c.oid = tgrelid
JOIN pg_namespace n ON n.oid = relnamespace
JOIN pg_proc p ON p.oid = tgfoid
WHERE NOT tgisinternal AND tgenabled IN ('O', 'A')
