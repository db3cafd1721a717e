-- name: a page
SELECT id, quantity
FROM orders
UNION ALL
SELECT id, priority
FROM tickets ORDER BY 2 DESC, id LIMIT 2 OFFSET 1;
-- becomes
(SELECT id, quantity FROM orders ORDER BY quantity DESC, id LIMIT 2 + 1)
UNION ALL
(SELECT id, priority FROM tickets ORDER BY priority DESC, id LIMIT 2 + 1)
ORDER BY quantity DESC, id
LIMIT 2 OFFSET 1;

-- name: a union in FROM
-- params: 2
SELECT id FROM (SELECT id, 'order' AS kind FROM orders UNION ALL SELECT id, 'ticket' FROM tickets) feed
ORDER BY id, kind LIMIT $1;
-- becomes
SELECT id
FROM (
  (SELECT id, 'order' AS kind FROM orders ORDER BY id, kind LIMIT $1)
  UNION ALL
  (SELECT id, 'ticket' FROM tickets ORDER BY id, 2 LIMIT $1)
) feed
ORDER BY id, kind
LIMIT $1;

-- name: does not fire on a union without duplicates
SELECT quantity FROM orders UNION SELECT priority FROM tickets ORDER BY 1 LIMIT 2;
