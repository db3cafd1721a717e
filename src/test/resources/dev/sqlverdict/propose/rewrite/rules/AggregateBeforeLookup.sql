-- name: a filtering join and a labelling one
SELECT c.country, count(*), sum(t.priority)
FROM tickets t JOIN orders o ON o.id = t.order_id JOIN customers c ON c.id = t.customer_id
WHERE o.status = 'a' GROUP BY c.country;
-- becomes
SELECT c.country, coalesce(sum(grouped.count_rows), 0)::bigint AS count, sum(grouped.sum_priority)::bigint
FROM (
  SELECT t.customer_id, count(*) AS count_rows, sum(t.priority) AS sum_priority
  FROM tickets t
  JOIN orders o ON o.id = t.order_id
  WHERE o.status = 'a'
  GROUP BY t.customer_id
) grouped
JOIN customers c ON c.id = grouped.customer_id
GROUP BY c.country;

-- name: DISTINCT
SELECT DISTINCT c.country, o.status FROM orders o, customers c WHERE c.id = o.customer_id;
-- becomes
SELECT DISTINCT c.country, grouped.status
FROM (SELECT o.status, o.customer_id FROM orders o GROUP BY o.status, o.customer_id) grouped
JOIN customers c ON c.id = grouped.customer_id;

-- name: does not fire on no grouping
SELECT c.country, o.status FROM orders o, customers c WHERE c.id = o.customer_id;
