package dev.sqlverdict.postgres.parameter;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An operand, an operator, and a value that holds placeholders, as a plan prints them. */
record Comparison(Phrase operand, String operator, Phrase value) {
    private static final BiMap<String, String> MIRRORS =
            ImmutableBiMap.of("<", ">", "<=", ">=", "<@", "@>", "<%", "%>");
    private static final Set<String> OPERATORS = Set.of(
            "=", "<>", "<", "<=", ">", ">=", "~~", "~~*", "!~~", "!~~*", "~", "~*", "!~", "!~*", "^@", "%", "<%", "%>",
            "@>", "<@", "&&", "?", "?|", "?&", "@@", "<->", "<<=", ">>=");

    /** Those at any depth of the expression, each with placeholders and no column on its right. */
    static List<Comparison> all(Phrase expression, Predicate<Phrase> readsRow) {
        return expression.levels().stream()
                .flatMap(level -> of(level).stream())
                .flatMap(found -> readsRow.test(found.value) ? Stream.of(found.mirrored()) : Stream.of(found))
                .filter(found ->
                        !readsRow.test(found.value) && !Markers.in(found.value).isEmpty())
                .flatMap(Comparison::columnByColumn)
                .toList();
    }

    /** The one at the top of the expression. */
    static Optional<Comparison> of(Phrase level) {
        int distinct = level.find("is", "distinct", "from");
        if (distinct < level.size()) {
            return Optional.of(new Comparison(level.slice(0, distinct), "=", level.from(distinct + 3)));
        }
        return IntStream.range(1, level.size() - 1)
                .filter(index -> level.token(index).kind() != Token.Kind.STRING
                        && OPERATORS.contains(level.token(index).text()))
                .mapToObj(index ->
                        new Comparison(level.slice(0, index), level.token(index).text(), level.from(index + 1)))
                .findFirst();
    }

    boolean is(String... operators) {
        return List.of(operators).contains(operator);
    }

    /** Whether the value is a list under ANY or ALL. */
    boolean isQuantified() {
        return value.token(0).isAny("any", "all");
    }

    Comparison mirrored() {
        if (isQuantified()) {
            return new Comparison(value.inner(1), is("=") ? "@>" : "", operand);
        }
        String mirror = MIRRORS.getOrDefault(operator, MIRRORS.inverse().getOrDefault(operator, operator));
        return new Comparison(/* operand= */ value, mirror, /* value= */ operand);
    }

    /** Of two rows, the first columns decide the order. The others may as well be equal. */
    private Stream<Comparison> columnByColumn() {
        if (!operand.has(0, "row", "(") || !value.has(0, "row", "(")) {
            return Stream.of(this);
        }
        List<Phrase> operands = operand.inner(1).split(",");
        List<Phrase> values = value.inner(1).split(",");
        return IntStream.range(0, Math.min(operands.size(), values.size()))
                .mapToObj(index -> new Comparison(operands.get(index), index == 0 ? operator : "=", values.get(index)))
                .filter(pair -> !Markers.in(pair.value).isEmpty());
    }
}
