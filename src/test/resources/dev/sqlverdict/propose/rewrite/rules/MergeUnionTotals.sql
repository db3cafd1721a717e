-- name: counts of one table
SELECT 'few' AS size, count(*)
FROM orders
WHERE quantity < 2
UNION ALL
SELECT 'many', count(*)
FROM orders
WHERE quantity >= 2 ORDER BY 1;
-- becomes
WITH totals AS (
  SELECT count(*) FILTER (WHERE quantity < 2) AS count_rows,
    count(*) FILTER (WHERE quantity >= 2) AS count_rows_2
  FROM orders
  WHERE quantity < 2 OR quantity >= 2
)
SELECT 'few' AS size, totals.count_rows AS count
FROM totals
UNION ALL
SELECT 'many', totals.count_rows_2 AS count
FROM totals
ORDER BY size;

-- name: does not fire on grouped branches
SELECT count(*) FROM orders GROUP BY status UNION ALL SELECT count(*) FROM orders GROUP BY coupon;
