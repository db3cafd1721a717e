-- Each rewrite stands under its original, and the name starts with the right outcome. Model-labelled.

-- name: different_rows_outside_a_partial_unique_index
SELECT DISTINCT site, label FROM rooms;
SELECT site, label FROM rooms;

-- name: same_rows_inside_a_partial_unique_index
SELECT DISTINCT site, label FROM rooms WHERE closed IS NULL;
SELECT site, label FROM rooms WHERE closed IS NULL;

-- name: different_longer_number_with_the_prefix
SELECT id FROM rooms WHERE id::text LIKE '12%';
SELECT id FROM rooms WHERE id = 12 OR id BETWEEN 120 AND 129;

-- name: different_blanks_at_a_length
SELECT id FROM rooms WHERE length(trim(label)) > 40;
SELECT id FROM rooms WHERE length(label) > 40;

-- name: different_bytes_at_a_length
SELECT id FROM rooms WHERE length(label) > 40;
SELECT id FROM rooms WHERE octet_length(label) > 40;

-- name: different_part_that_occurs_twice
SELECT id FROM rooms WHERE position('ab' IN label) > 1;
SELECT id FROM rooms WHERE label LIKE '_%ab%';

-- name: different_part_that_is_taken_out
SELECT id FROM rooms WHERE replace(label, '-', '') = '12345';
SELECT id FROM rooms WHERE label = '12345';

-- name: different_repeated_padding
SELECT id FROM rooms WHERE ltrim(label, '0') = '123';
SELECT id FROM rooms WHERE label IN ('123', '0123');

-- name: different_greater_number_as_a_json_string
SELECT id FROM rooms WHERE (extras ->> 'beds')::int > 5;
SELECT id FROM rooms WHERE extras -> 'beds' > '5';
