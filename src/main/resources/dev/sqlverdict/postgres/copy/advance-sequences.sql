-- Statements that move each rising sequence past the values in the columns that draw from it.
WITH drawing(sequence, relation, number) AS (
    SELECT objid, refobjid, refobjsubid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'i'
    UNION
    SELECT refobjid, adrelid, adnum FROM pg_attrdef d JOIN pg_depend ON classid = d.tableoid AND objid = d.oid
    WHERE refclassid = 'pg_class'::regclass
)
SELECT format('SELECT setval(%s, max(%I)::bigint) FROM %s HAVING max(%2$I) BETWEEN coalesce(pg_sequence_last_value(%1$s), %4$s) AND %5$s',
              seqrelid, attname, relation::regclass, seqstart, seqmax)
FROM drawing JOIN pg_sequence ON seqrelid = sequence AND seqincrement > 0
JOIN pg_class c ON c.oid = relation AND relkind IN ('r', 'p')
JOIN pg_attribute ON (attrelid, attnum) = (relation, number)
JOIN pg_type t ON t.oid = atttypid AND typcategory = 'N' AND typname <> 'money'
