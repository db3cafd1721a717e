-- name: a test of the primary key
SELECT o.id FROM orders o LEFT JOIN tickets t ON t.order_id = o.id WHERE t.id IS NULL;
-- becomes
SELECT o.id
FROM orders o
WHERE NOT EXISTS (SELECT 1 FROM tickets t WHERE t.order_id = o.id);

-- name: does not fire on a test of a nullable column
SELECT o.id FROM orders o LEFT JOIN tickets t ON t.order_id = o.id WHERE t.customer_id IS NULL;

-- name: does not fire on a column that is still selected
SELECT o.id, t.priority FROM orders o LEFT JOIN tickets t ON t.order_id = o.id WHERE t.id IS NULL;
