package dev.sqlverdict.workload;

import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the constants that are part of a statement's structure, so that no placeholder may take their place. */
final class FixedPlaces {
    private static final String[] WITH_MODIFIERS = {
        "numeric",
        "decimal",
        "dec",
        "float",
        "char",
        "character",
        "varchar",
        "varying",
        "bit",
        "time",
        "timestamp",
        "interval",
        "second",
        "current_time",
        "current_timestamp",
        "localtime",
        "localtimestamp"
    };

    private final Set<Integer> ends = new HashSet<>();

    private FixedPlaces() {}

    /** Which of the shape's places are fixed. */
    static BitSet of(Phrase statement, Shape shape) {
        FixedPlaces found = new FixedPlaces();
        statement.levels().forEach(found::read);
        BitSet fixed = new BitSet();
        for (int place = 0; place < shape.places().size(); place++) {
            fixed.set(
                    place, found.ends.contains(shape.places().get(place).get(0).end()));
        }
        return fixed;
    }

    private void read(Phrase level) {
        for (Clauses query : Clauses.in(level)) {
            Stream.of(query.groupKeys(), query.sortKeys(), query.distinctKeys())
                    .flatMap(List::stream)
                    .filter(key -> key.size() == 1)
                    .forEach(key -> ends.add(key.token(0).end()));
        }
        for (int index = 0; index < level.size(); index++) {
            if (holdsModifiers(level, index)) {
                Phrase modifiers = level.inner(index);
                IntStream.range(0, modifiers.size())
                        .forEach(each -> ends.add(modifiers.token(each).end()));
            } else if (level.has(index, "extract", "(")) {
                ends.add(level.inner(index + 1).token(0).end());
            } else if (isFixed(level, index)) {
                ends.add(level.token(index).end());
            }
        }
    }

    private static boolean holdsModifiers(Phrase level, int index) {
        int name = level.has(index - 2, ".") ? index - 3 : index - 1;
        boolean afterType = level.token(index - 1).isName()
                && (level.has(name - 1, "::")
                        || (level.has(name - 1, "as") && !level.token(name).isAny("materialized", "not")));
        return level.token(index).isAny("(", "[")
                && (afterType || level.token(index - 1).isAny(WITH_MODIFIERS));
    }

    /** A JSON key could be a placeholder, but it names what is read as a column does, and an index is for one key. */
    private static boolean isFixed(Phrase level, int index) {
        return level.token(index - 1).isAny("->", "->>", "#>", "#>>", "uescape")
                || level.has(index - 2, "u", "&")
                || (level.has(index - 1, "interval") && level.has(index + 2, "to"))
                || (level.token(index).kind() == Token.Kind.STRING
                        && (level.token(index - 1).kind() == Token.Kind.STRING
                                || level.token(index + 1).kind() == Token.Kind.STRING));
    }
}
