SELECT setval(id, coalesce(last, first), last IS NOT NULL)
FROM json_to_recordset(?::json) AS state (id oid, first bigint, last bigint)
WHERE pg_sequence_last_value(id) IS DISTINCT FROM last
