-- name: two separate joins
SELECT DISTINCT c.country
FROM customers c JOIN orders o ON o.customer_id = c.id JOIN tickets t ON t.customer_id = c.id
WHERE o.quantity > 1;
-- becomes
SELECT DISTINCT c.country
FROM customers c
WHERE EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND o.quantity > 1)
  AND EXISTS (SELECT 1 FROM tickets t WHERE t.customer_id = c.id);

-- name: the smaller test first
SELECT DISTINCT c.id
FROM customers c JOIN orders o ON o.customer_id = c.id JOIN tickets u ON u.order_id = o.id
JOIN tickets t ON t.customer_id = c.id;
-- becomes
SELECT DISTINCT c.id
FROM customers c
WHERE EXISTS (SELECT 1 FROM tickets t WHERE t.customer_id = c.id)
  AND EXISTS (
    SELECT 1
    FROM orders o
    JOIN tickets u ON u.order_id = o.id
    WHERE o.customer_id = c.id
  );

-- name: aggregates that ignore duplicates
SELECT c.country, count(DISTINCT o.id), max(o.total)
FROM tickets t, orders o, customers c
WHERE t.order_id = o.id AND c.id = o.customer_id GROUP BY c.country;
-- becomes
SELECT c.country, count(DISTINCT o.id), max(o.total)
FROM orders o, customers c
WHERE c.id = o.customer_id
  AND EXISTS (SELECT 1 FROM tickets t WHERE t.order_id = o.id)
GROUP BY c.country;

-- name: a left join that nothing reads
SELECT DISTINCT c.country FROM customers c LEFT JOIN orders o ON o.customer_id = c.id;
-- becomes
SELECT DISTINCT c.country
FROM customers c;

-- name: a branch of INTERSECT
SELECT c.country FROM customers c, orders o WHERE o.customer_id = c.id INTERSECT SELECT status FROM orders;
-- becomes
SELECT c.country
FROM customers c
WHERE EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id)
INTERSECT
SELECT status
FROM orders;

-- name: does not fire on a count of rows
SELECT c.country, count(*) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.country;

-- name: does not fire on a filtered left join
SELECT DISTINCT c.country FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.coupon IS NULL;
