-- name: EXCEPT
SELECT customer_id FROM tickets EXCEPT SELECT DISTINCT customer_id FROM orders ORDER BY 1 DESC LIMIT 2;
-- becomes
SELECT DISTINCT customer_id
FROM tickets
WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = tickets.customer_id)
ORDER BY customer_id DESC
LIMIT 2;

-- name: a chain of INTERSECT
SELECT id
FROM customers
WHERE vip INTERSECT
SELECT customer_id
FROM orders INTERSECT
SELECT customer_id
FROM tickets;
-- becomes
SELECT DISTINCT id
FROM customers
WHERE vip
  AND EXISTS (SELECT 1 FROM orders WHERE customer_id = customers.id)
  AND EXISTS (SELECT 1 FROM tickets WHERE customer_id = customers.id);

-- name: does not fire on NULLs on both sides
SELECT coupon FROM orders INTERSECT SELECT country FROM customers;

-- name: does not fire on types that differ
SELECT id FROM orders EXCEPT SELECT total FROM orders;
