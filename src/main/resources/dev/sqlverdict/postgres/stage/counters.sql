-- For some indexes: their scans, the entries that those returned, and what was read from their tables in any way,
-- apart from the first entry of each index scan.
WITH own AS (SELECT indexrelid, indrelid FROM pg_index WHERE indexrelid = ANY (?::oid[]))
SELECT sum(pg_stat_get_numscans(indexrelid)) AS scans,
       sum(pg_stat_get_tuples_returned(indexrelid)) AS entries,
       sum(pg_stat_get_tuples_returned(indrelid)
           + (SELECT sum(pg_stat_get_tuples_returned(each.indexrelid) - pg_stat_get_numscans(each.indexrelid))
              FROM pg_index each WHERE each.indrelid = own.indrelid)) AS table_reads
FROM own
