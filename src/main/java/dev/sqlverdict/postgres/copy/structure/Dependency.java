package dev.sqlverdict.postgres.copy.structure;

/**
 * An edge from one object to another in the dependency graph.
 *
 * @param column the column that has the dependency, or 0 for the whole object
 * @param targetColumn the column that it depends on, or 0
 */
public record Dependency(Kind kind, int column, ObjectId target, int targetColumn) {
    public enum Kind {
        /** The object cannot be made without the target. */
        NEEDS,
        /** Using the object uses the target: a partition, or what a function's text names. */
        READS,
        /** Like {@link #READS}, but it also changes the target's rows. */
        WRITES,
        /** The target's structure is copied too: an index, a trigger, or a type that a text may name. */
        HAS
    }
}
