-- name: scalar subqueries
SELECT (SELECT count(*) FROM orders WHERE status = 'a') AS open, (SELECT sum(total) FROM orders
  WHERE quantity > 1);
-- becomes
SELECT totals.count_rows AS open, totals.sum_total AS sum
FROM (
  SELECT count(*) FILTER (WHERE status = 'a') AS count_rows,
    sum(total) FILTER (WHERE quantity > 1) AS sum_total
  FROM orders
  WHERE status = 'a' OR quantity > 1
) totals;

-- name: entries of FROM with one join
SELECT * FROM (SELECT count(*) AS few FROM orders o, customers c WHERE c.id = o.customer_id
  AND quantity < 2) a, (SELECT count(DISTINCT p.status) AS many FROM orders p
  JOIN customers d ON d.id = p.customer_id) b;
-- becomes
SELECT totals.count_rows AS few, totals.count_status AS many
FROM (
  SELECT count(*) FILTER (WHERE quantity < 2) AS count_rows, count(DISTINCT o.status) AS count_status
  FROM orders o, customers c
  WHERE c.id = o.customer_id
) totals;

-- name: does not fire on different joins
SELECT (SELECT count(*) FROM orders o, tickets t WHERE t.order_id = o.id), (SELECT count(*)
  FROM orders o, tickets t WHERE t.id = o.id);

-- name: does not fire on a total that can fail and may not be needed
SELECT CASE WHEN (SELECT min(quantity) FROM orders) > 0 THEN (SELECT sum(1 / quantity) FROM orders) END;
