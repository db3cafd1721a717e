-- name: each kind of aggregate keeps its type
SELECT c.country, count(*), sum(o.quantity), sum(o.total), avg(o.quantity), min(o.placed)
FROM customers c JOIN orders o ON o.customer_id = c.id
WHERE o.status = 'a' GROUP BY c.country ORDER BY count(*), 1;
-- becomes
SELECT c.country, coalesce(sum(o.count_rows), 0)::bigint AS count, sum(o.sum_quantity)::bigint,
  sum(o.sum_total), sum(o.sum_quantity) / sum(o.count_quantity) AS avg, min(o.min_placed)
FROM customers c
JOIN (
  SELECT o.customer_id, count(*) AS count_rows, sum(o.quantity) AS sum_quantity, sum(o.total) AS sum_total,
    count(o.quantity) AS count_quantity, min(o.placed) AS min_placed
  FROM orders o
  WHERE o.status = 'a'
  GROUP BY o.customer_id
) o ON o.customer_id = c.id
GROUP BY c.country
ORDER BY count, c.country;

-- name: a left join
SELECT c.email, count(*) AS lines, count(o.id)
FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND o.quantity > 1 GROUP BY c.id;
-- becomes
SELECT c.email, coalesce(sum(coalesce(o.count_rows, 1)), 0)::bigint AS lines,
  coalesce(sum(o.count_id), 0)::bigint AS count
FROM customers c
LEFT JOIN (
  SELECT o.customer_id, count(*) AS count_rows, count(o.id) AS count_id
  FROM orders o
  WHERE o.quantity > 1
  GROUP BY o.customer_id
) o ON o.customer_id = c.id
GROUP BY c.id, c.email;

-- name: conditions on the other table
SELECT sum(CASE WHEN c.vip THEN o.total ELSE 0 END), count(*) FILTER (WHERE c.country = 'a')
FROM customers c, orders o
WHERE o.customer_id = c.id;
-- becomes
SELECT sum(CASE WHEN c.vip THEN o.sum_total ELSE o.sum_rows END),
  coalesce(sum(o.count_rows) FILTER (WHERE c.country = 'a'), 0)::bigint AS count
FROM customers c, (
  SELECT o.customer_id, sum(o.total) AS sum_total, sum(0) AS sum_rows, count(*) AS count_rows
  FROM orders o
  GROUP BY o.customer_id
) o
WHERE o.customer_id = c.id;

-- name: a subquery in FROM with a count of its own
SELECT s.n, count(*)
FROM orders o JOIN (SELECT customer_id, count(*) AS n FROM tickets
  GROUP BY 1) s ON s.customer_id = o.customer_id GROUP BY s.n;
-- becomes
SELECT s.n, coalesce(sum(o.count_rows), 0)::bigint AS count
FROM (
  SELECT o.customer_id, count(*) AS count_rows
  FROM orders o
  GROUP BY o.customer_id
) o
JOIN (SELECT customer_id, count(*) AS n FROM tickets GROUP BY customer_id) s ON s.customer_id = o.customer_id
GROUP BY s.n;

-- name: does not fire on a floating-point sum
SELECT c.country, sum(o.weight) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.country;

-- name: does not fire on a value for a missing row
SELECT c.id, sum(coalesce(o.quantity, 1))
FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id;
