-- Keeps what the planner knows of the sandbox's tables. No other table can hold rows of pg_statistic, so their doubles
-- wait there, with the top bit of the table's identifier set. 16384 is the first identifier that initdb leaves free.
CREATE TEMPORARY TABLE sizes AS SELECT oid, relpages, reltuples, relallvisible FROM pg_class WHERE oid >= 16384;
INSERT INTO pg_statistic
SELECT kept.*
FROM pg_statistic s, jsonb_populate_record(s, jsonb_build_object('starelid', s.starelid::int8 # 2147483648)) AS kept
WHERE s.starelid IN (SELECT oid FROM pg_temp.sizes)
