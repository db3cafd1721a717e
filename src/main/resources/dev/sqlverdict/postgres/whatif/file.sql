-- Where a relation's first segment is, and how many pages it and a segment have.
SELECT current_setting('data_directory') || '/' || pg_relation_filepath(relation) AS path,
       pg_relation_size(relation) / page_bytes AS pages, page_bytes,
       pg_size_bytes(current_setting('segment_size')) / page_bytes AS segment_pages
FROM (SELECT ?::bigint::oid, current_setting('block_size')::int) AS given(relation, page_bytes)
