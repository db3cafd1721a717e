package dev.sqlverdict.generate;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlverdict.analysis.References;
import dev.sqlverdict.analysis.TimeDependence;
import dev.sqlverdict.analysis.UsedTerms;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Bracketed;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Prefix;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The terms and constants of one expression, from which values to try are derived.
 *
 * @param constants as text: first the value of each computed operand, then each literal
 */
record ValueHint(Expr tree, UsedTerms terms, List<String> constants) {
    private static final int MAX_CONSTANTS = 60;
    private static final int MAX_SURROUNDED = 6;
    private static final Expr PRESENT = new Constant("LOCALTIMESTAMP", "timestamp");

    /** Reads the expression. If it has many constants, the preferred ones are put first. */
    static ValueHint of(Expr tree, Set<String> preferred, Function<Expr, Optional<String>> compute) {
        Set<String> constants = new LinkedHashSet<>();
        computedOperands(tree, false).forEach(operand -> compute.apply(operand).ifPresent(constants::add));
        if (TimeDependence.readsClock(tree)) {
            compute.apply(PRESENT).ifPresent(constants::add);
        }
        UsedTerms terms = UsedTerms.in(tree);
        for (String literal : terms.literals()) {
            constants.add(literal);
            constants.addAll(elements(literal));
        }
        Stream<String> first = constants.stream()
                .filter(constant -> constants.size() > MAX_SURROUNDED && preferred.contains(constant));
        return new ValueHint(
                tree,
                terms,
                Stream.concat(first, constants.stream())
                        .distinct()
                        .limit(MAX_CONSTANTS)
                        .toList());
    }

    boolean uses(String... wordsOrOperators) {
        return terms.hasAny(wordsOrOperators);
    }

    boolean calls(Set<String> functions) {
        return tree.all(Expr.Call.class).stream().anyMatch(call -> functions.contains(call.simpleName()));
    }

    /** Returns the first few constants, whose neighbours are worth trying. */
    List<String> leading() {
        return constants.subList(0, Math.min(MAX_SURROUNDED, constants.size()));
    }

    List<BigDecimal> numbers() {
        return leading().stream()
                .flatMap(each -> NumberValues.parse(each).stream())
                .toList();
    }

    /** The whole numbers that could be a length, a position or a part of a date. */
    List<Integer> counts(int max) {
        return numbers().stream()
                .filter(number -> number.signum() >= 0 && number.compareTo(BigDecimal.valueOf(max)) <= 0)
                .map(BigDecimal::intValue)
                .toList();
    }

    /** The parts of an array's or a range's literal. */
    static List<String> elements(String literal) {
        return literal.length() > 2 && "{[(".indexOf(literal.charAt(0)) >= 0 && !literal.contains("\":")
                ? Splitter.on(',')
                        .trimResults(CharMatcher.anyOf("{}[]()\" "))
                        .omitEmptyStrings()
                        .splitToList(literal)
                : List.of();
    }

    /**
     * Finds the constant subexpressions that must be computed, such as {@code 2 * 3} or {@code now()}.
     *
     * @param intermediate whether the node is only part of such a value, as {@code 2 * 3} is in {@code 2 * 3 + 1}
     */
    private static Stream<Expr> computedOperands(Node node, boolean intermediate) {
        boolean computed = node instanceof Expr expr
                && isComputation(expr)
                && References.columnNames(expr).isEmpty()
                && (TimeDependence.readsClock(expr)
                        || !UsedTerms.in(expr).literals().isEmpty());
        boolean hasSteps = computed && !(node instanceof Expr.Call);
        return Stream.concat(
                computed && !intermediate ? Stream.of((Expr) node) : Stream.empty(),
                node.children().stream().flatMap(child -> computedOperands(child, hasSteps)));
    }

    /** Whether the expression computes a value, and so is no plain literal, list or test. */
    private static boolean isComputation(Expr expr) {
        if (expr instanceof Constant constant) {
            return !constant.isNumber() && !constant.sql().startsWith("'");
        } else if (expr instanceof Infix infix) {
            return infix.operator().kind() == Operator.Kind.ARITHMETIC
                    || infix.operator().kind() == Operator.Kind.OTHER;
        }
        return expr instanceof Expr.Call || expr instanceof Cast || expr instanceof Prefix || expr instanceof Bracketed;
    }
}
