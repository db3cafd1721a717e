package dev.sqlverdict.postgres.copy.structure;

import com.google.common.collect.ImmutableSet;
import dev.sqlverdict.sql.Name;
import java.util.Set;

/**
 * A name in SQL text, with the kind of object that its position allows it to stand for.
 *
 * @param name its schema is empty if the text gives none
 * @param deletes whether a write may delete rows of it
 * @param assigned the columns that a write sets in its rows
 */
record NameMention(Use use, Name name, boolean deletes, Set<String> assigned) {
    enum Use {
        READ(Dependency.Kind.READS, "RELATION", "SEQUENCE"),
        WRITTEN(Dependency.Kind.WRITES, "RELATION"),
        INDEX(Dependency.Kind.READS, "INDEX"),
        CALLED(Dependency.Kind.READS, "FUNCTION"),
        OPERATOR(Dependency.Kind.READS, "OPERATOR"),
        TYPE(Dependency.Kind.READS, "TYPE", "ROW_TYPE"),
        COLLATION(Dependency.Kind.READS, "COLLATION"),
        /** The name is in a string, as in {@code nextval('s')} or {@code to_tsvector('books', title)}. */
        QUOTED(Dependency.Kind.HAS, "SEQUENCE", "TEXT_SEARCH"),
        /** The name is in a declaration, as in {@code r orders%ROWTYPE}. */
        DECLARED(Dependency.Kind.HAS, "ROW_TYPE", "TYPE", "COLLATION"),
        ANYWHERE(Dependency.Kind.HAS, "TYPE", "OPERATOR_CLASS");

        private final Dependency.Kind link;
        private final ImmutableSet<String> sorts;

        Use(Dependency.Kind link, String... sorts) {
            this.link = link;
            this.sorts = ImmutableSet.copyOf(sorts);
        }

        Dependency.Kind link() {
            return link;
        }

        /** Whether it may stand for an object of this sort, as names.sql calls them. */
        boolean fits(String sort) {
            return sorts.contains(sort);
        }

        /** Whether objects of one name in several schemas of the search path are all candidates. */
        boolean overloaded() {
            return this == CALLED || this == OPERATOR || link == Dependency.Kind.HAS;
        }
    }
}
