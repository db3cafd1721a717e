package dev.sqlverdict.postgres.copy;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.ObjectDefinition;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.sql.Quoting;

/** Writes directly to the sandbox's system catalog, where DDL would scan a table or cannot express the change. */
final class CatalogPatches {
    private CatalogPatches() {}

    static void copyFlags(Session administrator, ObjectDefinition definition) {
        ObjectDefinition.Constraint validated = definition.validated();
        if (validated != null) {
            String on = definition.kind() == ObjectDefinition.Kind.DOMAIN_CONSTRAINT
                    ? "conrelid = 0 AND contypid = %s::regtype"
                    : "conrelid = %s::regclass";
            administrator.execute(
                    """
                    WITH RECURSIVE family AS (
                        SELECT oid FROM pg_constraint WHERE %s AND conname = %s
                        UNION ALL
                        SELECT k.oid FROM pg_constraint k JOIN family f ON conparentid = f.oid)
                    UPDATE pg_constraint SET convalidated = true WHERE oid = ANY (ARRAY(TABLE family)) AND NOT convalidated
                    """.formatted(on.formatted(Quoting.literal(validated.on())), Quoting.literal(validated.name())));
        }
        if (definition.leakproof() != null) {
            administrator.execute("UPDATE pg_proc SET proleakproof = true WHERE oid = "
                    + Quoting.literal(definition.leakproof()) + "::regprocedure");
        }
    }

    /** Marks inherited columns as such. A table that is attached to its parent later counts them all as local. */
    static void markInheritedColumns(Session administrator, SourceTable table) {
        String names = table.fields().stream()
                .filter(field -> !field.local())
                .map(field -> Quoting.literal(field.name()))
                .collect(joining(", "));
        if (!names.isEmpty()) {
            administrator.execute("""
                    WITH inherited AS (
                        UPDATE pg_attribute SET attislocal = false WHERE attrelid = %s AND attinhcount > 0 AND attname IN (%s)
                        RETURNING attnum)
                    UPDATE pg_constraint SET conislocal = false
                    WHERE conrelid = %1$s AND contype = 'n' AND coninhcount > 0 AND conkey[1] IN (TABLE inherited)
                    """.formatted(regclass(table), names));
        }
    }

    /** Lets a materialized view be read, although it was never refreshed. */
    static void markPopulated(Session administrator, SourceTable view) {
        administrator.execute("UPDATE pg_class SET relispopulated = true WHERE oid = " + regclass(view));
    }

    /** Marks a materialized view as a table, or as a view again, since only a table accepts COPY. */
    static void markAsTable(Session administrator, SourceTable view, boolean asTable) {
        administrator.execute(
                "UPDATE pg_class SET relkind = '%s' WHERE oid = %s".formatted(asTable ? "r" : "m", regclass(view)));
    }

    /** Sets the source's row count and all-visible share, which hold until an index is built. Returns the pages. */
    static long setSize(Session administrator, SourceTable table) {
        return Long.parseLong(administrator.text(
                """
                UPDATE pg_class SET reltuples = ?, relpages = pages, relallvisible = round(pages * ?)
                FROM (SELECT pg_relation_size(?::regclass) / current_setting('block_size')::int) AS size(pages)
                WHERE oid = ?::regclass RETURNING pages
                """,
                table.size().rows(),
                table.size().visibleShare(),
                table.name().sql(),
                table.name().sql()));
    }

    private static String regclass(SourceTable table) {
        return Quoting.literal(table.name().sql()) + "::regclass";
    }
}
