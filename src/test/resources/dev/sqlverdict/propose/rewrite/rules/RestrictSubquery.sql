-- name: a filtered table
SELECT c.id, s.n
FROM customers c LEFT JOIN (SELECT customer_id, count(*) AS n FROM orders
  GROUP BY customer_id) s ON s.customer_id = c.id
WHERE c.vip;
-- becomes
SELECT c.id, s.n
FROM customers c
LEFT JOIN (
  SELECT customer_id, count(*) AS n
  FROM orders
  WHERE customer_id IN (SELECT c.id FROM customers c WHERE c.vip)
  GROUP BY customer_id
) s ON s.customer_id = c.id
WHERE c.vip;

-- name: a range of keys, into a view
SELECT c.id, s.spent FROM customers c JOIN spending s ON s.customer_id = c.id WHERE c.id BETWEEN 1 AND 2;
-- becomes
SELECT c.id, s.spent
FROM customers c
JOIN (
  SELECT o.customer_id, sum(o.total) AS spent
  FROM orders o
  JOIN customers c ON c.id = o.customer_id
  WHERE o.customer_id BETWEEN 1 AND 2
  GROUP BY o.customer_id
) s ON s.customer_id = c.id
WHERE c.id BETWEEN 1 AND 2;

-- name: each branch of a union
SELECT c.id
FROM customers c JOIN (SELECT customer_id FROM orders UNION SELECT customer_id
  FROM tickets) u ON u.customer_id = c.id
WHERE c.vip;
-- becomes
SELECT c.id
FROM customers c
JOIN (
  SELECT customer_id
  FROM orders
  WHERE customer_id IN (SELECT c.id FROM customers c WHERE c.vip)
  UNION
  SELECT customer_id
  FROM tickets
  WHERE customer_id IN (SELECT c.id FROM customers c WHERE c.vip)
) u ON u.customer_id = c.id
WHERE c.vip;

-- name: does not fire on a join on an aggregate
SELECT c.id
FROM customers c JOIN (SELECT max(id) AS id FROM orders GROUP BY status) s ON s.id = c.id
WHERE c.vip;
