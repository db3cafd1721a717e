-- name: an integer widened to numeric
SELECT id FROM orders WHERE CAST(quantity AS numeric) >= 2;
-- becomes
SELECT id
FROM orders
WHERE quantity >= 2;

-- name: does not fire on text order, which is not the numbers' order
SELECT id FROM orders WHERE customer_id::text < '2';

-- name: does not fire on a cast that rounds
SELECT id FROM orders WHERE total::int = 2;
