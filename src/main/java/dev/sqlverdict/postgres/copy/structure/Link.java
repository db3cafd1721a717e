package dev.sqlverdict.postgres.copy.structure;

/**
 * One object leading to another.
 *
 * @param column the column that leads there, or 0 for the whole object
 * @param targetColumn the column that it leads to, or 0
 */
public record Link(Kind kind, int column, ObjectId target, int targetColumn) {
    public enum Kind {
        /** The object cannot be made without the target. */
        NEEDS,
        /** Using the object uses the target: a partition, or what a function's text names. */
        READS,
        /** As {@link #READS}, and it also changes the target's rows. */
        WRITES,
        /** The target's structure comes along: an index, a trigger, a type that a text may name. */
        HAS
    }
}
