-- The statements that make each of the given objects. Columns that some versions lack are read through to_jsonb.
WITH wanted AS (
    SELECT catalog, oid,
           EXISTS (SELECT FROM pg_depend
                   WHERE classid = catalog AND objid = oid AND objsubid = 0
                     AND (deptype = 'e' OR deptype = 'i' AND catalog NOT IN ('pg_class'::regclass, 'pg_constraint'::regclass))
           ) AS implied
    FROM unnest(?::text[]::regclass[], ?::bigint[]::oid[]) AS given(catalog, oid)
),
own AS (SELECT catalog, oid AS id FROM wanted WHERE NOT implied),
relation AS (
    SELECT catalog, c.*, c.oid::regclass AS name,
           (SELECT ' WITH (' || string_agg(format('%I = %L', option_name, option_value), ', ') || ')'
            FROM pg_options_to_table(reloptions)) AS options
    FROM own JOIN pg_class c ON catalog = c.tableoid AND c.oid = id
),
definition(catalog, oid, kind, steps) AS (
    -- A table's statements are put together from tables.sql, since its columns may have to be stubbed.
    SELECT catalog, oid, CASE WHEN relkind = 'f' THEN 'FOREIGN_TABLE'
        WHEN relpersistence = 'u' AND pg_is_in_recovery() THEN 'UNREPLICATED_TABLE' ELSE 'TABLE' END, '{}'::text[]
    FROM relation WHERE relkind IN ('r', 'p', 'f')
    UNION ALL
    SELECT catalog, oid, 'VIEW', ARRAY[format('CREATE VIEW %s%s AS %s', name, options, pg_get_viewdef(oid))]
    FROM relation WHERE relkind = 'v'
    UNION ALL
    SELECT catalog, oid, 'MATERIALIZED_VIEW',
           ARRAY[format('CREATE MATERIALIZED VIEW %s%s AS %s WITH NO DATA', name, options, rtrim(pg_get_viewdef(oid), ';'))]
    FROM relation WHERE relkind = 'm'
    UNION ALL
    SELECT catalog, r.oid, 'SEQUENCE', ARRAY[
        CASE deptype
            WHEN 'i' THEN format('ALTER TABLE %s ALTER %I ADD GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s)',
                attrelid::regclass, attname, CASE attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, name, bounds)
            ELSE format('CREATE SEQUENCE %s AS %s %s%s', name, seqtypid::regtype, bounds,
                ' OWNED BY ' || attrelid::regclass || '.' || quote_ident(attname))
        END,
        CASE WHEN has_sequence_privilege(r.oid, 'SELECT, USAGE') AND relpersistence = 'p'
            THEN 'SELECT setval(' || quote_literal(name) || ', ' || pg_sequence_last_value(r.oid) || ')' END]
    FROM relation r JOIN pg_sequence ON seqrelid = r.oid
    CROSS JOIN format('INCREMENT %s MINVALUE %s MAXVALUE %s START %s CACHE %s%s',
        seqincrement, seqmin, seqmax, seqstart, seqcache, CASE WHEN seqcycle THEN ' CYCLE' END) AS bounds
    LEFT JOIN pg_depend ON classid = catalog AND objid = r.oid AND refclassid = catalog AND deptype IN ('a', 'i')
    LEFT JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
    UNION ALL
    -- A key is added to a finished index where it can be, as its own definition leaves out the index's storage options.
    SELECT catalog, r.oid, CASE relkind WHEN 'i' THEN 'INDEX' ELSE 'PARTITIONED_INDEX' END,
        CASE
            WHEN k.oid IS NULL THEN ARRAY[pg_get_indexdef(r.oid)]
            WHEN relkind = 'I' OR indisexclusion THEN ARRAY[format('ALTER TABLE ONLY %s ADD CONSTRAINT %I %s',
                indrelid::regclass, conname, pg_get_constraintdef(k.oid))]
            ELSE ARRAY[pg_get_indexdef(r.oid), format('ALTER TABLE ONLY %s ADD CONSTRAINT %I %s USING INDEX %I%s%s',
                indrelid::regclass, conname, CASE contype WHEN 'p' THEN 'PRIMARY KEY' ELSE 'UNIQUE' END, relname,
                CASE WHEN condeferrable THEN ' DEFERRABLE' END, CASE WHEN condeferred THEN ' INITIALLY DEFERRED' END)]
        END
        || ARRAY(SELECT format('ALTER INDEX %s ATTACH PARTITION %s', name, inhrelid::regclass)
                 FROM pg_inherits WHERE inhparent = r.oid)
        || ARRAY(SELECT format('ALTER INDEX %s ALTER %s SET STATISTICS %s', name, attnum, attstattarget)
                 FROM pg_attribute WHERE attrelid = r.oid AND attstattarget >= 0)
        || CASE WHEN indisclustered THEN format('ALTER TABLE %s CLUSTER ON %I', indrelid::regclass, relname) END
    FROM relation r JOIN pg_index ON indexrelid = r.oid
    LEFT JOIN pg_constraint k ON conrelid = indrelid AND conindid = r.oid AND contype IN ('p', 'u', 'x')
    UNION ALL
    -- Constraints are added without a scan. A partitioned table adopts its partitions' foreign keys, also without one.
    SELECT catalog, id, CASE WHEN contypid <> 0 THEN 'DOMAIN_CONSTRAINT' ELSE 'CONSTRAINT' END, ARRAY[
        CASE WHEN conislocal OR contype = 'f' THEN format('ALTER %s ADD CONSTRAINT %I %s%s',
            CASE WHEN contypid <> 0 THEN 'DOMAIN ' || contypid::regtype ELSE 'TABLE ' || conrelid::regclass END,
            conname, pg_get_constraintdef(id),
            CASE WHEN convalidated AND NOT (contype = 'f' AND relkind = 'p') THEN ' NOT VALID' END) END]
    FROM own JOIN pg_constraint k ON catalog = k.tableoid AND k.oid = id LEFT JOIN pg_class c ON c.oid = conrelid
    WHERE contype IN ('c', 'f', 'n')
    UNION ALL
    SELECT catalog, id, 'DEFAULT',
           ARRAY[format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s', adrelid::regclass, attname, pg_get_expr(adbin, adrelid))]
    FROM own JOIN pg_attrdef d ON catalog = d.tableoid AND d.oid = id JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
    UNION ALL
    SELECT catalog, id, 'TRIGGER', ARRAY[pg_get_triggerdef(id),
        'ALTER TABLE ' || tgrelid::regclass
            || CASE tgenabled WHEN 'D' THEN ' DISABLE' WHEN 'R' THEN ' ENABLE REPLICA' WHEN 'A' THEN ' ENABLE ALWAYS' END
            || ' TRIGGER ' || quote_ident(tgname)]
    FROM own JOIN pg_trigger t ON catalog = t.tableoid AND t.oid = id
    UNION ALL
    SELECT catalog, id, 'TRIGGER', ARRAY[pg_get_ruledef(id),
        CASE ev_enabled WHEN 'D' THEN format('ALTER TABLE %s DISABLE RULE %I', ev_class::regclass, rulename) END]
    FROM own JOIN pg_rewrite r ON catalog = r.tableoid AND r.oid = id
    UNION ALL
    SELECT catalog, id, 'POLICY', ARRAY[format('CREATE POLICY %I ON %s AS %s FOR %s TO %s%s%s',
        polname, polrelid::regclass, CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
        CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
        CASE WHEN polroles = '{0}' THEN 'PUBLIC' ELSE (SELECT string_agg(r::regrole::text, ', ') FROM unnest(polroles) r) END,
        ' USING (' || pg_get_expr(polqual, polrelid) || ')', ' WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')')]
    FROM own JOIN pg_policy p ON catalog = p.tableoid AND p.oid = id
    UNION ALL
    SELECT catalog, id, 'STATISTICS', ARRAY[pg_get_statisticsobjdef(id),
        CASE WHEN stxstattarget >= 0
            THEN format('ALTER STATISTICS %s.%I SET STATISTICS %s', stxnamespace::regnamespace, stxname, stxstattarget) END]
    FROM own JOIN pg_statistic_ext s ON catalog = s.tableoid AND s.oid = id
    UNION ALL
    SELECT catalog, id, 'TYPE', ARRAY[CASE typtype
        WHEN 'e' THEN format('CREATE TYPE %s AS ENUM (%s)', id::regtype,
            (SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = id))
        WHEN 'd' THEN format('CREATE DOMAIN %s AS %s%s%s%s', id::regtype, format_type(typbasetype, typtypmod),
            ' COLLATE ' || nullif(typcollation, 0)::regcollation, ' DEFAULT ' || pg_get_expr(typdefaultbin, 0),
            CASE WHEN typnotnull THEN ' NOT NULL' END)
        WHEN 'c' THEN format('CREATE TYPE %s AS (%s)', id::regtype,
            (SELECT string_agg(format('%I %s%s', attname, format_type(atttypid, atttypmod),
                        ' COLLATE ' || nullif(attcollation, 0)::regcollation), ', ' ORDER BY attnum)
             FROM pg_attribute WHERE attrelid = typrelid AND NOT attisdropped))
        WHEN 'r' THEN (
            SELECT format('CREATE TYPE %s AS RANGE (subtype = %s, multirange_type_name = %s, subtype_opclass = %s.%I%s%s)',
                id::regtype, rngsubtype::regtype, rngmultitypid::regtype, opcnamespace::regnamespace, opcname,
                ', collation = ' || nullif(rngcollation, 0)::regcollation, ', subtype_diff = ' || nullif(rngsubdiff::oid, 0)::regproc)
            FROM pg_range JOIN pg_opclass o ON o.oid = rngsubopc WHERE rngtypid = id)
        END]
    FROM own JOIN pg_type t ON catalog = t.tableoid AND t.oid = id WHERE typtype IN ('e', 'd', 'c', 'r')
    UNION ALL
    SELECT catalog, id, 'FUNCTION', ARRAY[pg_get_functiondef(id)]
    FROM own JOIN pg_proc p ON catalog = p.tableoid AND p.oid = id WHERE prokind <> 'a'
    UNION ALL
    SELECT catalog, id, 'FUNCTION', ARRAY[format('CREATE AGGREGATE %s.%I(%s) (%s)',
        pronamespace::regnamespace, proname, coalesce(nullif(pg_get_function_arguments(id), ''), '*'), concat_ws(', ',
            'sfunc = ' || aggtransfn, 'stype = ' || aggtranstype::regtype, 'sspace = ' || aggtransspace,
            'initcond = ' || quote_literal(agginitval), 'finalfunc = ' || nullif(aggfinalfn::oid, 0)::regproc,
            CASE WHEN aggfinalextra THEN 'finalfunc_extra' END,
            'finalfunc_modify = ' || CASE aggfinalmodify WHEN 'r' THEN 'read_only' WHEN 's' THEN 'shareable' ELSE 'read_write' END,
            'combinefunc = ' || nullif(aggcombinefn::oid, 0)::regproc, 'serialfunc = ' || nullif(aggserialfn::oid, 0)::regproc,
            'deserialfunc = ' || nullif(aggdeserialfn::oid, 0)::regproc, 'msfunc = ' || nullif(aggmtransfn::oid, 0)::regproc,
            'minvfunc = ' || nullif(aggminvtransfn::oid, 0)::regproc, 'mstype = ' || nullif(aggmtranstype, 0)::regtype,
            'mfinalfunc = ' || nullif(aggmfinalfn::oid, 0)::regproc, CASE WHEN aggmfinalextra THEN 'mfinalfunc_extra' END,
            'minitcond = ' || quote_literal(aggminitval), 'sortop = operator(' || nullif(aggsortop, 0)::regoper || ')',
            'parallel = ' || CASE proparallel WHEN 's' THEN 'safe' WHEN 'r' THEN 'restricted' ELSE 'unsafe' END,
            CASE aggkind WHEN 'h' THEN 'hypothetical' END))]
    FROM own JOIN pg_proc p ON catalog = p.tableoid AND p.oid = id JOIN pg_aggregate ON aggfnoid = id
    UNION ALL
    SELECT catalog, id, 'OPERATOR', ARRAY[format('CREATE OPERATOR %s.%s (%s)', oprnamespace::regnamespace, oprname, concat_ws(', ',
        'function = ' || oprcode, 'leftarg = ' || nullif(oprleft, 0)::regtype, 'rightarg = ' || oprright::regtype,
        'commutator = operator(' || nullif(oprcom, 0)::regoper || ')', 'negator = operator(' || nullif(oprnegate, 0)::regoper || ')',
        'restrict = ' || nullif(oprrest::oid, 0)::regproc, 'join = ' || nullif(oprjoin::oid, 0)::regproc,
        CASE WHEN oprcanhash THEN 'hashes' END, CASE WHEN oprcanmerge THEN 'merges' END))]
    FROM own JOIN pg_operator o ON catalog = o.tableoid AND o.oid = id WHERE oprcode <> 0
    UNION ALL
    SELECT catalog, id, 'OPERATOR_CLASS', ARRAY[format('CREATE OPERATOR CLASS %s.%I %s FOR TYPE %s USING %I AS %s',
        opcnamespace::regnamespace, opcname, CASE WHEN opcdefault THEN 'DEFAULT' END, opcintype::regtype, amname, concat_ws(', ',
            (SELECT string_agg(format('OPERATOR %s %s', amopstrategy, amopopr::regoperator), ', ')
             FROM pg_amop WHERE amopfamily = opcfamily AND amoplefttype = opcintype AND amoprighttype = opcintype AND amoppurpose = 's'),
            (SELECT string_agg(format('FUNCTION %s %s', amprocnum, amproc::regprocedure), ', ')
             FROM pg_amproc WHERE amprocfamily = opcfamily AND amproclefttype = opcintype AND amprocrighttype = opcintype),
            'STORAGE ' || nullif(opckeytype, 0)::regtype))]
    FROM own JOIN pg_opclass o ON catalog = o.tableoid AND o.oid = id JOIN pg_am a ON a.oid = opcmethod
    UNION ALL
    SELECT catalog, id, 'CAST', ARRAY[format('CREATE CAST (%s AS %s) %s%s', castsource::regtype, casttarget::regtype,
        CASE castmethod WHEN 'f' THEN 'WITH FUNCTION ' || castfunc::regprocedure WHEN 'i' THEN 'WITH INOUT' ELSE 'WITHOUT FUNCTION' END,
        CASE castcontext WHEN 'i' THEN ' AS IMPLICIT' WHEN 'a' THEN ' AS ASSIGNMENT' END)]
    FROM own JOIN pg_cast c ON catalog = c.tableoid AND c.oid = id
    UNION ALL
    SELECT catalog, id, 'TEXT_SEARCH', ARRAY[format('CREATE TEXT SEARCH DICTIONARY %s (template = %s.%I%s)',
        id::regdictionary, tmplnamespace::regnamespace, tmplname, ', ' || dictinitoption)]
    FROM own JOIN pg_ts_dict d ON catalog = d.tableoid AND d.oid = id JOIN pg_ts_template t ON t.oid = dicttemplate
    UNION ALL
    SELECT catalog, id, 'TEXT_SEARCH',
        format('CREATE TEXT SEARCH CONFIGURATION %s (parser = %s.%I)', id::regconfig, prsnamespace::regnamespace, prsname)
        || ARRAY(SELECT format('ALTER TEXT SEARCH CONFIGURATION %s ADD MAPPING FOR %I WITH %s',
                     id::regconfig, alias, string_agg(mapdict::regdictionary::text, ', ' ORDER BY mapseqno))
                 FROM pg_ts_config_map JOIN ts_token_type(cfgparser) ON tokid = maptokentype WHERE mapcfg = id GROUP BY alias)
    FROM own JOIN pg_ts_config c ON catalog = c.tableoid AND c.oid = id JOIN pg_ts_parser p ON p.oid = cfgparser
    UNION ALL
    SELECT catalog, id, CASE catalog WHEN 'pg_extension'::regclass THEN 'EXTENSION' ELSE 'COLLATION' END, '{}'
    FROM own WHERE catalog IN ('pg_extension'::regclass, 'pg_collation'::regclass)
)
SELECT w.catalog::text, w.oid,
       coalesce(kind, CASE WHEN implied OR w.catalog IN ('pg_class'::regclass, 'pg_constraint'::regclass)
           THEN 'IMPLIED' ELSE 'UNSUPPORTED' END) AS kind,
       concat_ws(' ', identified.type, identified.identity) AS label,
       coalesce((parse_ident(identified.schema))[1], 'pg_catalog') AS schema,
       array_remove(steps, NULL) AS steps,
       CASE WHEN NOT implied AND lanname IN ('sql', 'plpgsql') THEN prosrc ELSE '' END AS body,
       (SELECT option_value FROM pg_options_to_table(proconfig) WHERE option_name = 'search_path') AS search_path,
       CASE WHEN k.convalidated THEN conname END AS validated_name,
       CASE WHEN contypid <> 0 THEN contypid::regtype::text ELSE conrelid::regclass::text END AS validated_on,
       CASE WHEN proleakproof AND NOT implied THEN p.oid::regprocedure::text END AS leakproof
FROM wanted w
LEFT JOIN definition d ON (d.catalog, d.oid) = (w.catalog, w.oid)
CROSS JOIN pg_identify_object(w.catalog, w.oid, 0) AS identified
LEFT JOIN pg_proc p ON w.catalog = p.tableoid AND p.oid = w.oid
LEFT JOIN pg_language l ON l.oid = prolang
LEFT JOIN pg_constraint k ON w.catalog = k.tableoid AND k.oid = w.oid AND contype IN ('c', 'f')
ORDER BY w.oid
