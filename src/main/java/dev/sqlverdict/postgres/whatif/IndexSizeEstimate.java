package dev.sqlverdict.postgres.whatif;

/**
 * Estimates the size of an index from the same index on a sample of the table.
 *
 * @param leastPages a lower bound that allows for sampling error
 */
record IndexSizeEstimate(double rows, long likelyPages, long leastPages) {
    /** The bytes that a B-tree needs for a row with a duplicate key, including a new index's free space. */
    private static final double BYTES_PER_DUPLICATE = 6.7;

    private static final double LEAST_SHARE = 0.7;

    /** Counts a sample's distinct keys: all of them, and those that occur exactly once and twice. */
    record Keys(double all, double once, double twice) {
        /** Estimates the whole table's distinct keys, by Chao's estimator for sampling without replacement. */
        double scaled(double factor) {
            return once == 0 ? all : all + once * once * (factor - 1) / (2 * twice * (factor - 1) + once);
        }
    }

    /** Estimates a B-tree that has an entry for each row. */
    static IndexSizeEstimate plain(RelationFile file, double rows, double factor) {
        double pages = filledPages(file) * factor;
        return new IndexSizeEstimate(rows * factor, 1 + Math.round(pages), Math.round(pages * LEAST_SHARE));
    }

    /** Estimates a deduplicated B-tree. A sample shows few of a key's duplicates, so keys and rows scale separately. */
    static IndexSizeEstimate deduplicated(RelationFile file, double rows, double factor, Keys keys) {
        double duplicatePages = rows * BYTES_PER_DUPLICATE / file.pageBytes();
        double pagesPerKey = Math.max(0, filledPages(file) - duplicatePages) / Math.max(1, keys.all());
        return new IndexSizeEstimate(
                rows * factor,
                1 + Math.round(duplicatePages * factor + pagesPerKey * keys.scaled(factor)),
                Math.round(duplicatePages * factor * LEAST_SHARE));
    }

    /** Estimates any other kind of index. It has no lower bound, since it may hardly grow with the table. */
    static IndexSizeEstimate other(RelationFile file, double rows, double factor) {
        return new IndexSizeEstimate(rows * factor, 1 + Math.round(filledPages(file) * factor), 0);
    }

    /** Leaves out the metapage, half of the last leaf, and the root page that several leaves need. */
    private static double filledPages(RelationFile file) {
        return Math.max(0, file.pages() - (file.pages() > 2 ? 2.5 : 1.5));
    }
}
