-- name: a literal
SELECT id FROM (SELECT id, row_number() OVER (ORDER BY total DESC, id) AS rn FROM orders) r
WHERE rn BETWEEN 2 AND 3;
-- becomes
SELECT id
FROM (
  SELECT id, row_number() OVER (ORDER BY total DESC, id) AS rn
  FROM orders
  ORDER BY total DESC, id
  LIMIT 3
) r
WHERE rn BETWEEN 2 AND 3;

-- name: a placeholder, which may be negative
-- params: 2
SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id) AS rn FROM orders) r WHERE rn <= $1;
-- becomes
SELECT id
FROM (
  SELECT id, row_number() OVER (ORDER BY id) AS rn
  FROM orders
  ORDER BY id
  LIMIT greatest(CAST($1 AS bigint), 0)
) r
WHERE rn <= $1;

-- name: does not fire on rank, which ties
SELECT id FROM (SELECT id, rank() OVER (ORDER BY total) AS rn FROM orders) r WHERE rn <= 2;
