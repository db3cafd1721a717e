-- A new index, its rows, and whether it is a B-tree that stores equal keys once: each key's type must allow that.
SELECT c.oid, greatest(reltuples, 0) AS entries,
       amname = 'btree' AND indnatts = indnkeyatts AND NOT EXISTS (
           SELECT FROM pg_opclass o
           WHERE o.oid = ANY (indclass) AND NOT EXISTS (
               SELECT FROM pg_amproc WHERE amprocfamily = opcfamily AND amproclefttype = opcintype AND amprocnum = 4)
       ) AS merges
FROM pg_class c JOIN pg_index ON indexrelid = c.oid JOIN pg_am a ON a.oid = relam
WHERE c.oid = ?::regclass
