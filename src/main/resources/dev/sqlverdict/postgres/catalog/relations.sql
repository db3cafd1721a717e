-- In each catalog query, after chunks.sql: the user's relations, and for each the relations that reading it reads.
, relation AS (
    SELECT c.*, n.nspname
    FROM pg_class c
    JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm') AND n.nspname !~ '^pg_' AND n.nspname NOT IN ('information_schema', 'sqlverdict')
), family AS (
    SELECT oid AS head, oid AS member FROM relation
    UNION
    SELECT head, inhrelid FROM family JOIN pg_inherits ON inhparent = member
), extent AS (
    SELECT head, count(*) AS members,
           coalesce(sum(greatest(reltuples::float8, 0)) FILTER (WHERE relkind <> 'p'), 0) AS rows
    FROM family JOIN pg_class ON oid = member
    GROUP BY head
)
