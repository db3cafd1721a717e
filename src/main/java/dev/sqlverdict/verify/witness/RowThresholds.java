package dev.sqlverdict.verify.witness;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Longs;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Between;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Page;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the row counts at which statements change behaviour: in paging, and in tests of a count or rank. */
final class RowThresholds {
    /** The largest row count that tiny databases reach often enough. */
    static final int SMALL = 10;

    private final Set<Long> counts;
    private final TreeSet<Long> all = new TreeSet<>();
    private final Map<Long, Long> scaled = new TreeMap<>();

    RowThresholds(List<Node> statements, Set<Long> counts) {
        this.counts = counts;
        all.addAll(counts);
        statements.stream()
                .flatMap(RowThresholds::pagingNumbers)
                .map(RowThresholds::value)
                .forEach(all::add);
        all.tailSet(SMALL + 1L).forEach(number -> scaled.put(number, scaleDown(number)));
    }

    /** The literals and placeholders in each LIMIT, OFFSET and FETCH clause. */
    static Stream<Constant> pagingConstants(Node tree) {
        return tree.all(Page.class).stream()
                .flatMap(page -> Stream.concat(Stream.ofNullable(page.limit()), Stream.ofNullable(page.offset())))
                .flatMap(rows -> rows.all(Constant.class).stream());
    }

    private static Stream<Constant> pagingNumbers(Node tree) {
        return pagingConstants(tree).filter(RowThresholds::isWhole);
    }

    /** The whole numbers that stand on one side of a comparison, alone or as the terms of a sum. */
    static Stream<Constant> comparedNumbers(Node tree) {
        return tree.all(Expr.class).stream()
                .filter(expr -> expr instanceof Between || (expr instanceof Infix infix && infix.isComparison()))
                .flatMap(RowThresholds::wholeOperands);
    }

    private static Stream<Constant> wholeOperands(Node operation) {
        return operation.children().stream().flatMap(operand -> {
            if (operand instanceof Cast || (operand instanceof Infix sum && sum.is(Operator.PLUS, Operator.MINUS))) {
                return wholeOperands(operand);
            }
            return operand instanceof Constant number && isWhole(number) ? Stream.of(number) : Stream.empty();
        });
    }

    private static boolean isWhole(Constant constant) {
        return Longs.tryParse(constant.sql()) != null;
    }

    static long value(Constant wholeNumber) {
        return Long.parseLong(wholeNumber.sql());
    }

    List<Integer> upTo(int maximum) {
        return all.subSet(2L, maximum + 1L).stream().map(Long::intValue).toList();
    }

    /** Returns how many rows scaling took off each threshold, if at most the maximum, and then their sum. */
    List<Integer> shortfalls(int maximum) {
        List<Long> each = scaled.entrySet().stream()
                .map(entry -> entry.getKey() - entry.getValue())
                .filter(rows -> rows > 0 && rows <= maximum)
                .toList();
        return Stream.concat(each.stream(), each.stream().reduce(Long::sum).stream())
                .distinct()
                .map(Long::intValue)
                .toList();
    }

    boolean anyCount() {
        return !counts.isEmpty();
    }

    boolean anyLarge() {
        return !scaled.isEmpty();
    }

    /** Returns the call with its large thresholds scaled down. A number maps to the same one in all calls. */
    Call scaled(ParsedCall call) {
        return call.withAllEdited((part, edits) -> {
            Node tree = part.tree().root();
            Stream.concat(pagingNumbers(tree), comparedNumbers(tree).filter(number -> counts.contains(value(number))))
                    .filter(number -> scaled.containsKey(value(number)))
                    .forEach(number -> part.span(number)
                            .ifPresent(span -> edits.replace(
                                    span.start(), span.end(), String.valueOf(scaled.get(value(number))))));
        });
    }

    /** Describes the scaling, as in "50 as 3 and 300000 as 5". */
    String scaling() {
        return scaled.entrySet().stream()
                .map(entry -> entry.getKey() + " as " + entry.getValue())
                .collect(joining(" and "));
    }

    /** Keeps the relations that a rewrite may rely on: a number follows another, sums two, or is a larger count. */
    private long scaleDown(long number) {
        Long previous = scaled.get(number - 1);
        if (previous != null) {
            return previous + 1;
        }
        for (long part : all.headSet(number)) {
            if (part > 0 && all.contains(number - part)) {
                return scaled.getOrDefault(part, part) + scaled.getOrDefault(number - part, number - part);
            }
        }
        Stream<Long> smallerCounts = counts.stream().filter(count -> count <= SMALL && counts.contains(number));
        return number == SMALL + 1 && all.contains(number - 1)
                ? number
                : Stream.concat(scaled.values().stream(), smallerCounts).reduce(1L, Math::max) + 2;
    }
}
