-- name: the greatest of each group
SELECT o.id
FROM orders o
WHERE NOT EXISTS (SELECT 1 FROM orders n WHERE n.customer_id = o.customer_id AND n.total > o.total);
-- becomes
SELECT o.id
FROM orders o
WHERE ((SELECT max(n.total) FROM orders n WHERE n.customer_id = o.customer_id) > o.total) IS NOT TRUE;

-- name: does not fire on two inequalities
SELECT o.id FROM orders o WHERE NOT EXISTS (SELECT 1 FROM orders n WHERE n.total > o.total AND n.id < o.id);
