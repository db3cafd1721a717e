-- The key that most documents have, and among those the one whose values differ most.
SELECT %s
FROM (SELECT (%s)::jsonb AS document FROM %s) documents,
     jsonb_each(CASE jsonb_typeof(document) WHEN 'object' THEN document END) entry
WHERE jsonb_typeof(entry.value) IN (%s)
GROUP BY entry.key
ORDER BY count(*) DESC, count(DISTINCT entry.value) DESC, entry.key
LIMIT 1
