-- The start of a query: TimescaleDB's chunks, which inherit from their hypertable, and the indexes that it has made on them from the
-- hypertable's. Only names and definitions show that in a copy, which lacks the extension.
WITH RECURSIVE chunk AS (
    SELECT inhrelid AS part, inhparent AS whole
    FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind = 'r' AND NOT relispartition AND (nspname = '_timescaledb_internal' OR relname ~ '^_hyper_\d+_\d+_chunk$')
), chunk_index AS (
    SELECT own.indexrelid AS part, min(above.indexrelid) AS whole
    FROM chunk JOIN pg_index own ON own.indrelid = part JOIN pg_index above ON above.indrelid = whole
    WHERE own.indisunique = above.indisunique
      AND substring(pg_get_indexdef(own.indexrelid) FROM ' USING .*') = substring(pg_get_indexdef(above.indexrelid) FROM ' USING .*')
    GROUP BY 1
)
