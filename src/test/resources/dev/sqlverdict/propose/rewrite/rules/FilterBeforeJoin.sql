-- name: a filtered table
SELECT o.id, c.email FROM orders o JOIN customers c ON c.id = o.customer_id WHERE c.vip;
-- becomes
WITH wanted_c AS MATERIALIZED (SELECT c.email, c.id FROM customers c WHERE c.vip)
SELECT o.id, c.email
FROM orders o
JOIN wanted_c c ON c.id = o.customer_id;

-- name: does not fire on the nullable side of a left join
SELECT o.id FROM orders o LEFT JOIN tickets t ON t.order_id = o.id WHERE t.customer_id IS NULL;
