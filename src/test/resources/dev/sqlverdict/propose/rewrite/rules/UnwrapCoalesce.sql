-- name: a default
-- params: 'a'
SELECT id FROM orders WHERE coalesce(coupon, 'a') = $1;
-- becomes
SELECT id
FROM orders
WHERE coupon = $1 OR (coupon IS NULL AND TEXT 'a' = $1);

-- name: a number under OR
SELECT id FROM orders WHERE coalesce(quantity, 0) < 2 OR status = 'a';
-- becomes
SELECT id
FROM orders
WHERE quantity < 2 OR (quantity IS NULL AND 0 < 2) OR status = 'a';

-- name: does not fire on under NOT, where NULL and false differ
SELECT id FROM orders WHERE NOT (coalesce(coupon, 'a') = 'b');

-- name: does not fire on a second column
SELECT id FROM orders WHERE coalesce(coupon, status) = 'b';
