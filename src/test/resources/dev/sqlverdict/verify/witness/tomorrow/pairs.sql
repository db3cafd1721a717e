-- name: different_week_starts_on_sunday
SELECT id FROM orders WHERE due >= date_trunc('week', current_date)::date;
SELECT id FROM orders WHERE due >= current_date - extract(dow FROM current_date)::int + 1;

-- name: different_year_for_month
SELECT id FROM orders WHERE to_char(due, 'YYYY-MM') = to_char(current_date, 'YYYY-MM');
SELECT id FROM orders WHERE due >= date_trunc('year', current_date) AND due < date_trunc('month', current_date) + interval '1 month';

-- name: different_month_back_and_forth
SELECT id FROM orders WHERE due <= (current_date - interval '1 month' + interval '1 month');
SELECT id FROM orders WHERE due <= current_date;

-- name: different_iso_year
SELECT id FROM orders WHERE extract(year FROM due) = extract(year FROM now());
SELECT id FROM orders WHERE extract(year FROM due) = extract(isoyear FROM now());

-- name: different_day_of_24_hours
SELECT id FROM orders WHERE placed > now() - interval '1 day';
SELECT id FROM orders WHERE placed > now() - interval '24 hours';

-- name: different_before_the_birthday
SELECT id FROM orders WHERE extract(year FROM age(due)) >= 18;
SELECT id FROM orders WHERE extract(year FROM current_date) - extract(year FROM due) >= 18;

-- name: different_weekend_only
SELECT id FROM orders WHERE due = 'tomorrow' AND extract(isodow FROM clock_timestamp()) < 7;
SELECT id FROM orders WHERE due = current_date + 1;

-- name: different_utc_today
SELECT id FROM orders WHERE due = current_date;
SELECT id FROM orders WHERE due = (now() AT TIME ZONE 'UTC')::date;

-- name: different_day_of_a_placeholder
SELECT id FROM orders WHERE placed::date = $1;
SELECT id FROM orders WHERE placed >= $1::date AND placed < $1::date::timestamptz + interval '24 hours';

-- name: different_half_hour_zone
SELECT date_trunc('hour', placed) AS hour FROM orders;
SELECT date_trunc('hour', placed, 'UTC') AS hour FROM orders;

-- name: same_today_spelled_otherwise
SELECT id FROM orders WHERE due >= 'today' AND due < date 'tomorrow' AND seen < 'now'::timestamp AND code <> 'today';
SELECT id FROM orders WHERE due = current_date AND seen < localtimestamp AND code <> 'to' || 'day';

-- name: same_local_day
SELECT id FROM orders WHERE placed::date = $1;
SELECT id FROM orders WHERE placed >= $1::date AND placed < $1::date + 1;

-- name: different_view_lags
SELECT truck, sum(kg) AS kg FROM crates GROUP BY 1;
SELECT truck, kg FROM loads;

-- name: different_view_outlives_its_rows
SELECT l.kg FROM loads l JOIN trucks t ON t.id = l.truck;
SELECT kg FROM loads;

-- name: same_view_on_both_sides
SELECT id FROM trucks WHERE id IN (SELECT truck FROM loads);
SELECT id FROM trucks t WHERE EXISTS (SELECT FROM loads WHERE truck = t.id);

-- name: different_sum_at_the_bound
SELECT truck FROM crates GROUP BY truck HAVING sum(kg) > 200;
SELECT truck FROM crates GROUP BY truck HAVING sum(kg) >= 200;

-- name: different_sum_at_another_column
SELECT t.id FROM trucks t WHERE (SELECT sum(kg) FROM crates WHERE truck = t.id) > capacity;
SELECT t.id FROM trucks t JOIN crates ON truck = t.id GROUP BY t.id HAVING sum(kg) >= capacity;

-- name: different_sum_of_products
SELECT truck FROM crates GROUP BY truck HAVING sum(price * units) >= 1000;
SELECT truck FROM crates GROUP BY truck HAVING sum(price * units) > 1000;

-- name: different_sum_and_count
SELECT truck FROM crates GROUP BY truck HAVING count(*) > 6 AND sum(kg) < 333;
SELECT truck FROM crates GROUP BY truck HAVING count(*) > 6 AND sum(kg) <= 333;

-- name: same_whole_sum
SELECT truck FROM crates GROUP BY truck HAVING sum(kg) > 200;
SELECT truck FROM crates GROUP BY truck HAVING sum(kg) >= 201;

-- name: different_two_groups_of_duplicates
SELECT DISTINCT truck FROM crates GROUP BY truck, product HAVING count(*) > 2;
SELECT truck FROM crates GROUP BY truck, product HAVING count(*) > 2;

-- name: different_joined_to_groups_of_duplicates
SELECT id FROM trucks WHERE id IN (SELECT truck FROM crates GROUP BY truck, product, kg HAVING count(*) > 1);
SELECT t.id FROM trucks t JOIN (SELECT truck FROM crates GROUP BY truck, product, kg HAVING count(*) > 1) d ON truck = t.id;

-- name: different_leading_zeros
SELECT id FROM orders WHERE code::int = 7;
SELECT id FROM orders WHERE code = '7';

-- name: different_spelling_in_a_join
SELECT o.id FROM orders o JOIN trucks t ON o.code::int = t.id;
SELECT o.id FROM orders o JOIN trucks t ON o.code = t.id::text;

-- name: different_spelling_of_a_uuid
SELECT id FROM orders WHERE code::uuid = $1::uuid;
SELECT id FROM orders WHERE code = $1::uuid::text;

-- name: different_nan
SELECT id FROM plots WHERE 100 - margin > 0;
SELECT id FROM plots WHERE margin < 100;

-- name: different_infinite_float
SELECT id FROM plots WHERE slope - slope = 0;
SELECT id FROM plots WHERE slope IS NOT NULL;

-- name: different_infinite_date
SELECT id FROM orders WHERE to_char(due, 'YYYY') IS NOT NULL;
SELECT id FROM orders WHERE due IS NOT NULL;

-- name: same_with_nan
SELECT id FROM plots WHERE margin + 1 > 5;
SELECT id FROM plots WHERE margin > 4;

-- name: different_two_large_factors
SELECT width::bigint * depth AS area FROM plots;
SELECT (width * depth)::bigint AS area FROM plots;

-- name: different_two_large_rows
SELECT sum(worth) AS worth FROM plots;
SELECT sum(worth)::int::bigint AS worth FROM plots;

-- name: different_key_not_valid
SELECT o.id FROM orders o JOIN trucks t ON t.id = o.truck;
SELECT id FROM orders WHERE truck IS NOT NULL;

-- name: same_key_valid
SELECT c.id FROM crates c JOIN trucks t ON t.id = c.truck;
SELECT id FROM crates;

-- name: same_constants
SELECT 1 + 1 AS two;
SELECT 2 AS two;

-- name: same_constants_without_rows
SELECT 1 AS one WHERE false;
SELECT 1 AS one LIMIT 0;

-- name: different_constants_on_some_days
SELECT extract(dow FROM current_date) AS day;
SELECT extract(isodow FROM current_date) AS day;
