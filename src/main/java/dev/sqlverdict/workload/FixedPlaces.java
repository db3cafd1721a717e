package dev.sqlverdict.workload;

import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the constants that are part of a statement's structure, such as the 1 of {@code ORDER BY 1}, which no
 * placeholder may replace. It reads tokens, because grouping a log must be fast and must also handle statements that
 * cannot be parsed.
 */
final class FixedPlaces {
    private static final Set<String> WITH_MODIFIERS = Functions.words("""
            numeric decimal dec float char character varchar varying bit time timestamp interval second
            current_time current_timestamp localtime localtimestamp""");

    private static final Set<String> AFTER_KEYS = Functions.words("""
            having window order limit offset fetch for union intersect except on returning""");

    private final Set<Integer> ends = new HashSet<>();

    private FixedPlaces() {}

    /** Returns the indexes of those of {@link StatementFingerprint#places} that are fixed. */
    static BitSet of(Phrase statement, StatementFingerprint fingerprint) {
        FixedPlaces found = new FixedPlaces();
        statement.levels().forEach(found::read);
        BitSet fixed = new BitSet();
        for (int place = 0; place < fingerprint.places().size(); place++) {
            fixed.set(
                    place,
                    found.ends.contains(fingerprint.places().get(place).get(0).end()));
        }
        return fixed;
    }

    private void read(Phrase level) {
        for (int index = 0; index < level.size(); index++) {
            if (level.has(index, "group", "by") || level.has(index, "order", "by")) {
                readKeys(level.from(index + 2));
            } else if (level.has(index, "distinct", "on")) {
                readKeys(level.inner(index + 2));
            } else if (holdsModifiers(level, index)) {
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

    /** A key that is a constant alone stands for a result column. The list ends with the next clause. */
    private void readKeys(Phrase keys) {
        int end = AFTER_KEYS.stream().mapToInt(keys::find).min().orElseThrow();
        for (Phrase key : keys.slice(0, end).split(",")) {
            int size = Stream.of("asc", "desc", "nulls", "using")
                    .mapToInt(key::find)
                    .min()
                    .orElseThrow();
            if (key.has(size - 1, "(") && (size == 1 || key.token(size - 2).isAny("rollup", "cube", "sets"))) {
                readKeys(key.inner(size - 1));
            } else if (size == 1) {
                ends.add(key.token(0).end());
            }
        }
    }

    private static boolean holdsModifiers(Phrase level, int index) {
        int name = level.has(index - 2, ".") ? index - 3 : index - 1;
        boolean afterType = level.token(index - 1).isName()
                && (level.has(name - 1, "::")
                        || (level.has(name - 1, "as") && !level.token(name).isAny("materialized", "not")));
        return level.token(index).isAny("(", "[")
                && (afterType || WITH_MODIFIERS.stream().anyMatch(level.token(index - 1)::is));
    }

    /** A JSON key could be a placeholder, but it acts as a column name, and an index serves only one key. */
    private static boolean isFixed(Phrase level, int index) {
        return level.token(index - 1).isAny("->", "->>", "#>", "#>>", "uescape")
                || level.has(index - 2, "u", "&")
                || (level.has(index - 1, "interval") && level.has(index + 2, "to"))
                || (level.token(index).kind() == Token.Kind.STRING
                        && (level.token(index - 1).kind() == Token.Kind.STRING
                                || level.token(index + 1).kind() == Token.Kind.STRING));
    }
}
