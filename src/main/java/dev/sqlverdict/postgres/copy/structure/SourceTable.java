package dev.sqlverdict.postgres.copy.structure;

import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table or materialized view of the source.
 *
 * @param clauses what follows the columns in CREATE TABLE
 * @param attachments statements that put it under its parents
 */
public record SourceTable(
        ObjectId id,
        Name name,
        Form form,
        List<Field> fields,
        String clauses,
        List<String> attachments,
        Access access,
        Size size) {
    public enum Form {
        PLAIN,
        UNLOGGED,
        PARTITIONED,
        MATERIALIZED,
        NOT_POPULATED
    }

    /**
     * A column.
     *
     * @param clauses what follows the type in CREATE TABLE
     * @param options each follows ALTER COLUMN
     * @param local false if the table only inherits it
     */
    public record Field(
            int number,
            String name,
            String type,
            String clauses,
            List<String> options,
            boolean generated,
            boolean local,
            boolean readable,
            boolean portableBinary) {}

    /**
     * How the role that makes the copy can read it.
     *
     * @param filtered whether row security hides rows from that role
     * @param readableAncestor a partitioned table, as SQL, through which the role can read this partition
     * @param grantOn the table, as SQL, on which one GRANT would do
     */
    public record Access(
            boolean schemaUsable,
            boolean filtered,
            @Nullable String readableAncestor,
            String partitionConstraint,
            String grantOn) {}

    /**
     * How large it is.
     *
     * @param file changes when the table is truncated or rewritten
     * @param rows as the planner estimates them; negative if they were never counted
     * @param visibleShare of the pages, those that an index-only scan need not visit
     */
    public record Size(long file, long bytes, long indexBytes, long pages, double rows, double visibleShare) {
        /** Guessed from the pages where they were never counted. */
        public double likelyRows() {
            return rows > 0 ? rows : pages * 50.0;
        }
    }

    public SourceTable withoutSize() {
        return new SourceTable(id, name, form, fields, clauses, attachments, access, new Size(0, 0, 0, 0, 0, 0));
    }

    public boolean storesRows() {
        return form != Form.PARTITIONED && form != Form.NOT_POPULATED;
    }

    /** What follows FROM to select its rows and no heir's. It ends in a condition, to which others can be added. */
    public String ownRows() {
        return detour().map(ancestor ->
                        "%s WHERE tableoid = %s AND %s".formatted(ancestor, id.oid(), access.partitionConstraint()))
                .orElse("ONLY " + name + " WHERE true");
    }

    /** The partitioned table to read it through, if it cannot be read whole by its own name. */
    public Optional<String> detour() {
        boolean direct =
                access.schemaUsable() && !access.filtered() && fields.stream().allMatch(Field::readable);
        return direct ? Optional.empty() : Optional.ofNullable(access.readableAncestor());
    }
}
