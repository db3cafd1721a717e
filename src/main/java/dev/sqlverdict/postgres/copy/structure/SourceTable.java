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
     * Describes a column.
     *
     * @param clauses what follows the type in CREATE TABLE
     * @param options clauses to put after ALTER COLUMN
     * @param local false if the table only inherits the column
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
     * Describes how the role that reads the source can read the table.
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
     * Describes the table's size on the source.
     *
     * @param file the number of its file, which changes when the table is truncated or rewritten
     * @param rows the planner's estimate; negative if they were never counted
     * @param visibleShare the share of the pages that an index-only scan need not visit
     */
    public record Size(long file, long bytes, long indexBytes, long pages, double rows, double visibleShare) {
        /** Returns the row count, or a guess from the pages if the rows were never counted. */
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

    /** Returns what follows FROM to select its rows without its children's. More conditions can be added with AND. */
    public String ownRows() {
        return ancestorToReadThrough()
                .map(ancestor ->
                        "%s WHERE tableoid = %s AND %s".formatted(ancestor, id.oid(), access.partitionConstraint()))
                .orElse("ONLY " + name + " WHERE true");
    }

    /** Returns the partitioned table to read this one through, if it cannot be read whole by its own name. */
    public Optional<String> ancestorToReadThrough() {
        boolean direct =
                access.schemaUsable() && !access.filtered() && fields.stream().allMatch(Field::readable);
        return direct ? Optional.empty() : Optional.ofNullable(access.readableAncestor());
    }
}
