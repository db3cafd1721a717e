-- name: a group's average
SELECT o.id
FROM orders o
WHERE o.total >= (SELECT avg(p.total) FROM orders p WHERE p.customer_id = o.customer_id) AND o.status = 'a';
-- becomes
SELECT o.id
FROM (
  SELECT o.id, o.total, o.status, avg(o.total) OVER (PARTITION BY o.customer_id) AS avg_total
  FROM orders o
) o
WHERE o.total >= o.avg_total AND o.status = 'a';

-- name: a nullable key
SELECT t.id, (SELECT count(*) FROM tickets u WHERE u.customer_id = t.customer_id AND u.priority > 1) AS urgent
FROM tickets t;
-- becomes
SELECT t.id, t.count_rows AS urgent
FROM (
  SELECT t.id,
    count(*) FILTER (WHERE t.priority > 1 AND t.customer_id IS NOT NULL) OVER (PARTITION BY t.customer_id) AS count_rows
  FROM tickets t
) t;

-- name: a running total
SELECT o.id, (SELECT sum(p.total) FROM orders p WHERE p.customer_id = o.customer_id
  AND p.placed <= o.placed) AS so_far
FROM orders o;
-- becomes
SELECT o.id, o.sum_total AS so_far
FROM (
  SELECT o.id, sum(o.total) OVER (PARTITION BY o.customer_id ORDER BY o.placed) AS sum_total
  FROM orders o
) o;

-- name: a grouped copy
SELECT t.id
FROM tickets t JOIN (SELECT customer_id, max(priority) AS top FROM tickets
  GROUP BY customer_id) m ON m.customer_id = t.customer_id AND m.top = t.priority;
-- becomes
SELECT t.id
FROM (
  SELECT t.id, customer_id, t.priority,
    max(priority) FILTER (WHERE customer_id IS NOT NULL) OVER (PARTITION BY customer_id) AS max_priority
  FROM tickets t
) t
WHERE t.customer_id IS NOT NULL AND t.max_priority = t.priority;

-- name: does not fire on a running total over a nullable column
SELECT o.id, (SELECT sum(p.total) FROM orders p WHERE p.due <= o.due) FROM orders o;

-- name: does not fire on different columns
SELECT t.id, (SELECT count(*) FROM tickets u WHERE u.customer_id = t.order_id) FROM tickets t;
