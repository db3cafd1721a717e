-- Undoes all since put-aside.sql. Updating each table's row also makes sessions drop their cached plans.
DELETE FROM pg_statistic WHERE starelid IN (SELECT oid FROM pg_temp.sizes);
UPDATE pg_statistic SET starelid = (starelid::int8 # 2147483648)::oid WHERE starelid::int8 >= 2147483648;
UPDATE pg_class c SET relpages = s.relpages, reltuples = s.reltuples, relallvisible = s.relallvisible
FROM pg_temp.sizes s WHERE c.oid = s.oid;
DROP TABLE pg_temp.sizes
