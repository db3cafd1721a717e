-- Turns rows of pg_stats back into rows of pg_statistic, and counts them. A column is left out if pg_stats does not
-- show all that ANALYZE gathers for its type, as for a range.
WITH RECURSIVE given AS (
    SELECT attrelid, attnum, atttypid, attcollation, s.*
    FROM json_to_recordset(?::json) AS s(name name, number int, inherited bool, null_frac real, avg_width int,
        n_distinct real, most_common_vals text, most_common_freqs real[], histogram_bounds text, correlation real,
        most_common_elems text, most_common_elem_freqs real[], elem_count_histogram real[])
    JOIN pg_attribute ON attrelid = to_regclass(?) AND coalesce(attname = name, attnum = number)
    WHERE attname <> ALL (?::text[])
      -- Reading a value runs its domain's checks. Only an altered snapshot has made any by now, and no superuser may run those.
      AND (atttypid < 16384 OR NOT EXISTS (SELECT FROM pg_constraint JOIN pg_type t ON t.oid = contypid JOIN pg_roles r ON r.oid = typowner
                                           WHERE contype = 'c' AND NOT rolsuper))
),
-- Each type with the types under its domains, and likewise an array's element.
underlying(type, element, oid) AS (
    SELECT DISTINCT atttypid, false, atttypid FROM given
    UNION
    SELECT type, element OR typtype <> 'd', greatest(typbasetype, typelem)
    FROM underlying u JOIN pg_type t ON t.oid = u.oid
    WHERE typtype = 'd' OR NOT element AND typanalyze = 'array_typanalyze'::regproc
),
operators AS (
    SELECT type, element, t.oid AS base, typelem, typanalyze, chosen.*
    FROM underlying u JOIN pg_type t ON t.oid = u.oid AND typtype <> 'd'
    LEFT JOIN LATERAL (
        SELECT (SELECT amopopr FROM pg_amop WHERE (amopfamily, amoplefttype, amoprighttype, amopstrategy) = (opcfamily, opcintype, opcintype, 3)) AS equal,
               (SELECT amopopr FROM pg_amop WHERE (amopfamily, amoplefttype, amoprighttype, amopstrategy) = (opcfamily, opcintype, opcintype, 1)) AS less
        FROM pg_opclass JOIN pg_type input ON input.oid = opcintype
        WHERE opcdefault AND opcmethod = (SELECT oid FROM pg_am WHERE amname = 'btree')
          AND (opcintype = t.oid
               OR opcintype = CASE WHEN t.typtype = 'e' THEN 'anyenum' WHEN t.typtype = 'c' THEN 'record'
                                   WHEN t.typcategory = 'A' THEN 'anyarray' END::regtype
               OR EXISTS (SELECT FROM pg_cast WHERE (castsource, casttarget, castmethod, castcontext) = (t.oid, opcintype, 'b', 'i')))
        ORDER BY opcintype = t.oid DESC, input.typispreferred DESC
        LIMIT 1
    ) chosen ON true
),
typed AS (
    SELECT g.*, o.equal, o.less, coalesce(e.equal, '=(text,text)'::regoperator) AS element_equal,
           coalesce(e.type_of_element, 'text'::regtype) AS element_type,
           CASE WHEN e.equal IS NULL THEN '"default"'::regcollation::oid ELSE attcollation END AS element_collation
    FROM given g
    JOIN operators o ON o.type = atttypid AND NOT o.element
    LEFT JOIN (SELECT *, base AS type_of_element FROM operators WHERE element) e ON e.type = atttypid
    WHERE o.typanalyze IN (0, 'array_typanalyze'::regproc, 'ts_typanalyze'::regproc)
      AND (o.equal IS NOT NULL OR most_common_vals IS NULL)
      AND (e.type IS NULL OR e.equal IS NOT NULL)
),
replaced AS (
    DELETE FROM pg_statistic USING typed WHERE (starelid, staattnum, stainherit) = (attrelid, attnum, inherited) RETURNING 1
),
written AS (
    INSERT INTO pg_statistic (starelid, staattnum, stainherit, stanullfrac, stawidth, stadistinct,
        stakind1, staop1, stacoll1, stanumbers1, stavalues1, stakind2, staop2, stacoll2, stavalues2,
        stakind3, staop3, stacoll3, stanumbers3, stakind4, staop4, stacoll4, stanumbers4, stavalues4,
        stakind5, staop5, stacoll5, stanumbers5)
    SELECT attrelid, attnum, inherited, null_frac, avg_width, n_distinct,
        1 * (most_common_vals IS NOT NULL)::int, coalesce(equal, 0), attcollation, most_common_freqs,
            array_in(most_common_vals::cstring, atttypid, -1),
        2 * (histogram_bounds IS NOT NULL)::int, coalesce(less, 0), attcollation, array_in(histogram_bounds::cstring, atttypid, -1),
        3 * (correlation IS NOT NULL)::int, coalesce(less, 0), attcollation, nullif(ARRAY[correlation], '{NULL}'),
        4 * (most_common_elems IS NOT NULL)::int, element_equal, element_collation, most_common_elem_freqs,
            array_in(most_common_elems::cstring, element_type, -1),
        5 * (elem_count_histogram IS NOT NULL)::int, element_equal, element_collation, elem_count_histogram
    FROM typed
    WHERE (SELECT count(*) FROM replaced) >= 0 -- Makes the deletion come first.
    RETURNING 1
)
SELECT count(*) FROM written
