-- name: groups
SELECT lower(status), count(DISTINCT coupon)
FROM orders GROUP BY lower(status) HAVING count(DISTINCT coupon) > 0;
-- becomes
SELECT once.lower_status AS lower, count(once.coupon)
FROM (SELECT DISTINCT lower(status) AS lower_status, coupon FROM orders) once
GROUP BY once.lower_status
HAVING count(once.coupon) > 0;

-- name: does not fire on another aggregate
SELECT count(DISTINCT coupon), count(*) FROM orders;
