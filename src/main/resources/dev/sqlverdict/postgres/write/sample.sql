-- A format: 1 the columns, 2 their table, 3 the percentage to read, 4 and 5 the most rows and bytes to keep,
-- 6 and 7 the scratch tables, 8 the index. Every other row goes into the tables, and the rest are for inserting.
CREATE TEMPORARY TABLE sqlverdict_sample AS
SELECT sqlverdict_place%1$s
FROM (SELECT *, row_number() OVER () - 1 AS sqlverdict_place,
             sum(pg_column_size(picked.*) - 24) OVER (ROWS UNBOUNDED PRECEDING) AS sqlverdict_bytes
      FROM (SELECT true AS sqlverdict_picked%1$s FROM %2$s TABLESAMPLE SYSTEM (%3$s) REPEATABLE (1) LIMIT %4$s) picked) sized
WHERE sqlverdict_bytes <= %5$s OR sqlverdict_place < 2;
CREATE TABLE %6$s AS SELECT * FROM pg_temp.sqlverdict_sample WHERE sqlverdict_place %% 2 = 0;
CREATE TABLE %7$s AS TABLE %6$s;
CREATE INDEX ON %6$s (sqlverdict_place);
CREATE INDEX ON %7$s (sqlverdict_place);
CREATE INDEX sqlverdict_measured ON %7$s %8$s
