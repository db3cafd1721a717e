-- The settings that shape plans and results, as a new session of the given role has them.
WITH configured AS (
    SELECT DISTINCT ON (lower(option_name)) option_name AS name, option_value AS value
    FROM pg_db_role_setting, pg_options_to_table(setconfig)
    WHERE setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
      AND setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = ?))
    ORDER BY lower(option_name), setrole DESC, setdatabase DESC
)
SELECT s.name, coalesce(value, CASE WHEN s.name = 'TimeZone' AND source = 'client' THEN ? ELSE reset_val END) AS value
FROM pg_settings s LEFT JOIN configured c ON lower(c.name) = lower(s.name)
WHERE context = 'user'
  AND (category LIKE 'Query Tuning%' OR s.name IN (
      'search_path', 'TimeZone', 'DateStyle', 'IntervalStyle', 'timezone_abbreviations', 'default_text_search_config',
      'lc_monetary', 'lc_numeric', 'lc_time', 'bytea_output', 'array_nulls', 'transform_null_equals', 'xmloption',
      'work_mem', 'hash_mem_multiplier', 'temp_buffers', 'max_parallel_workers', 'max_parallel_workers_per_gather',
      'parallel_leader_participation', 'gin_fuzzy_search_limit', 'gin_pending_list_limit'))
UNION ALL
-- An extension's or the application's own, such as the tenant that a policy reads.
SELECT name, value FROM configured
WHERE name LIKE '%.%' AND NOT EXISTS (SELECT FROM pg_settings s WHERE s.name = configured.name AND context <> 'user')
