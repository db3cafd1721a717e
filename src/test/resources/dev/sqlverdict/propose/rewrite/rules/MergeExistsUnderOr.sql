-- name: EXISTS and IN
SELECT c.id
FROM customers c
WHERE EXISTS (SELECT * FROM orders o WHERE o.customer_id = c.id AND o.status = 'a') OR c.id IN
  (SELECT customer_id FROM tickets);
-- becomes
SELECT c.id
FROM customers c
WHERE c.id IN (
  SELECT o.customer_id
  FROM orders o
  WHERE o.status = 'a'
  UNION ALL
  SELECT customer_id
  FROM tickets
);

-- name: does not fire on different outer columns
SELECT t.id
FROM tickets t
WHERE EXISTS (SELECT 1 FROM orders o WHERE o.id = t.order_id) OR EXISTS (SELECT 1 FROM customers c
  WHERE c.id = t.customer_id);
