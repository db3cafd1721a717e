-- name: DISTINCT ON
SELECT DISTINCT ON (o.customer_id) o.id, o.total
FROM orders o
WHERE o.status = 'a' ORDER BY o.customer_id DESC, o.placed DESC, o.id;
-- becomes
SELECT o.id, o.total
FROM customers
CROSS JOIN LATERAL (
  SELECT o.id, o.total, o.customer_id
  FROM orders o
  WHERE o.status = 'a' AND o.customer_id = customers.id
  ORDER BY o.placed DESC, o.id
  LIMIT 1
) o
ORDER BY o.customer_id DESC;

-- name: a ranking
SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY customer_id ORDER BY total, id) AS rn
  FROM orders) r
WHERE rn <= 2;
-- becomes
SELECT r.id
FROM customers
CROSS JOIN LATERAL (
  SELECT id, row_number() OVER (ORDER BY total, id) AS rn
  FROM orders
  WHERE orders.customer_id = customers.id
) r
WHERE rn <= 2;

-- name: does not fire on a nullable key, whose NULLs are a group
SELECT DISTINCT ON (customer_id) id FROM tickets ORDER BY customer_id, id;
