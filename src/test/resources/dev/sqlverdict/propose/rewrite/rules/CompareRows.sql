-- name: two columns
-- params: '2024-03-15', 3
SELECT id FROM orders WHERE placed < $1 OR (placed = $1 AND id < $2) ORDER BY placed DESC, id DESC LIMIT 3;
-- becomes
SELECT id
FROM orders
WHERE (placed, id) < ($1, $2)
ORDER BY placed DESC, id DESC
LIMIT 3;

-- name: three nullable columns
SELECT id
FROM orders
WHERE quantity > 1 OR (quantity = 1 AND total > 2) OR (quantity = 1 AND total = 2 AND id >= 3);
-- becomes
SELECT id
FROM orders
WHERE (quantity, total, id) >= (1, 2, 3);

-- name: directions that differ
SELECT id FROM orders WHERE quantity < 2 OR (quantity = 2 AND id > 3);
-- becomes
SELECT id
FROM orders
WHERE quantity <= 2 AND (quantity < 2 OR (quantity = 2 AND id > 3));

-- name: does not fire on a tie on another value
SELECT id FROM orders WHERE quantity < 2 OR (quantity = 3 AND id < 3);
