package dev.sqlverdict.postgres.copy.structure;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes how one object is created.
 *
 * @param label names it for people, such as {@code view public.sales}
 * @param steps statements to run in order, each in its own transaction
 * @param body a function's text, whose dependencies the catalog does not record; else empty
 * @param validated set for a constraint that is added without a scan, and that the source has validated
 * @param leakproof the signature of a function that only a superuser can mark as the source has it
 */
public record ObjectDefinition(
        ObjectId id,
        Kind kind,
        String label,
        String schema,
        List<String> steps,
        String body,
        @Nullable Constraint validated,
        @Nullable String leakproof) {
    public ObjectDefinition with(Kind otherKind, List<String> otherSteps, String otherBody) {
        return new ObjectDefinition(id, otherKind, label, schema, otherSteps, otherBody, validated, leakproof);
    }

    /** Objects are created in this order, except that dependencies always come first. */
    public enum Kind {
        EXTENSION,
        COLLATION,
        TEXT_SEARCH,
        TYPE,
        CAST,
        OPERATOR_CLASS,
        FUNCTION,
        OPERATOR,
        TABLE,
        MATERIALIZED_VIEW,
        VIEW,
        SEQUENCE,
        INDEX,
        PARTITIONED_INDEX,
        STATISTICS,
        DEFAULT,
        CONSTRAINT,
        DOMAIN_CONSTRAINT,
        TRIGGER,
        POLICY,
        /** Is created along with another object: an array type, a table's row type, a member of an extension. */
        IMPLIED,
        FOREIGN_TABLE,
        /** An unlogged table, seen from a replica. */
        UNREPLICATED_TABLE,
        UNSUPPORTED
    }

    /** Holds a constraint's name, and the name of its table or domain as SQL. */
    public record Constraint(String name, String on) {}
}
