-- Where each sequence stands, for rewind-sequences.sql. One that has given no value yet has no last one.
SELECT coalesce(json_agg(state), '[]')
FROM (SELECT seqrelid AS id, seqstart AS first, pg_sequence_last_value(seqrelid) AS last FROM pg_sequence) state
