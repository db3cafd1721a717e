-- name: a join in each branch
SELECT o.id
FROM orders o, customers c
WHERE (c.id = o.customer_id AND c.vip) OR (o.customer_id = c.id AND o.quantity = 1);
-- becomes
SELECT o.id
FROM orders o, customers c
WHERE c.id = o.customer_id AND (c.vip OR o.quantity = 1);

-- name: a branch that holds nothing else
SELECT id FROM orders WHERE quantity = 1 OR (quantity = 1 AND total > 2);
-- becomes
SELECT id
FROM orders
WHERE quantity = 1;

-- name: does not fire on a conjunct that one branch lacks
SELECT id FROM orders WHERE (quantity = 1 AND id = 2) OR (quantity = 1 AND total > 2) OR id = 3;
