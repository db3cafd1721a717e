-- name: a filtered table joined on its key
SELECT o.id FROM orders o JOIN customers c ON c.id = o.customer_id WHERE c.country = 'a';
-- becomes
SELECT o.id
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE c.country = 'a'
  AND o.customer_id BETWEEN (SELECT min(c.id) FROM customers c WHERE c.country = 'a') AND (SELECT max(c.id) FROM customers c WHERE c.country = 'a');

-- name: does not fire on an outer join
SELECT o.id FROM orders o LEFT JOIN customers c ON c.id = o.customer_id AND c.country = 'a';

-- name: does not fire on a filter that can fail
SELECT t.id FROM tickets t JOIN orders o ON o.id = t.order_id WHERE 4 / o.quantity = 2;
