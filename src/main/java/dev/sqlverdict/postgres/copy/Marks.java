package dev.sqlverdict.postgres.copy;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.Definition;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.sql.Quoting;

/** What the administrator writes straight into the sandbox's catalog, where DDL would need a scan or cannot say it. */
final class Marks {
    private Marks() {}

    static void asOnSource(Session administrator, Definition definition) {
        Definition.Constraint validated = definition.validated();
        if (validated != null) {
            administrator.execute("UPDATE pg_constraint SET convalidated = true WHERE NOT convalidated AND "
                    + (definition.kind() == Definition.Kind.DOMAIN_CONSTRAINT
                                    ? "conrelid = 0 AND contypid = %s::regtype AND conname = %s"
                                    : """
                            conrelid = %s::regclass AND (conname = %s
                                OR conparentid IN (SELECT oid FROM pg_constraint WHERE conrelid = %1$s::regclass AND convalidated))""")
                            .formatted(Quoting.literal(validated.on()), Quoting.literal(validated.name())));
        }
        if (definition.leakproof() != null) {
            administrator.execute("UPDATE pg_proc SET proleakproof = true WHERE oid = "
                    + Quoting.literal(definition.leakproof()) + "::regprocedure");
        }
    }

    /** A table that is put under its parent afterwards counts all its columns as its own. */
    static void inheritedColumns(Session administrator, SourceTable table) {
        String names = table.fields().stream()
                .filter(field -> !field.local())
                .map(field -> Quoting.literal(field.name()))
                .collect(joining(", "));
        if (!names.isEmpty()) {
            administrator.execute(
                    "UPDATE pg_attribute SET attislocal = false WHERE attrelid = %s AND attislocal AND attinhcount > 0 AND attname IN (%s)"
                            .formatted(regclass(table), names));
        }
    }

    /** Only a table takes COPY, so a materialized view poses as one while its stored rows arrive. */
    static void poseAsTable(Session administrator, SourceTable view, boolean posing) {
        administrator.execute("UPDATE pg_class SET relkind = '%s', relispopulated = true WHERE oid = %s"
                .formatted(posing ? "r" : "m", regclass(view)));
    }

    /** Gives the planner the source's row count and all-visible share. Building an index or ANALYZE counts afresh. */
    static void size(Session administrator, SourceTable table) {
        administrator.execute("""
                UPDATE pg_class SET reltuples = %s, relpages = pages, relallvisible = round(pages * %s)
                FROM (SELECT pg_relation_size(%s) / current_setting('block_size')::int) AS size(pages) WHERE oid = %3$s
                """.formatted(table.size().rows(), table.size().visibleShare(), regclass(table)));
    }

    private static String regclass(SourceTable table) {
        return Quoting.literal(table.name().sql()) + "::regclass";
    }
}
