-- name: left
-- params: 'mail'
SELECT id FROM customers WHERE left(email, 4) = $1;
-- becomes
SELECT id
FROM customers
WHERE email LIKE replace($1, '\', '\\') || '%' AND left(email, 4) = $1;

-- name: substr, with a backslash
SELECT id FROM customers WHERE substr(email, 1, 2) = 'm\';
-- becomes
SELECT id
FROM customers
WHERE email LIKE replace('m\', '\', '\\') || '%' AND substr(email, 1, 2) = 'm\';

-- name: does not fire on a part from the middle
SELECT id FROM customers WHERE substr(email, 2, 2) = 'ai';
