package dev.sqlverdict.analysis;

import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Between;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Case;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Junction;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Expr.Prefix;
import dev.sqlverdict.sql.ast.Expr.Row;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A constant that an index's predicate or key expression looks for in a column, such as the 7 in {@code store_no = 7}. A constant
 * that only says how to derive a value, such as a JSON key or the unit of {@code date_trunc}, is not one.
 *
 * @param value without its quotes
 */
public record SoughtValue(Column column, String value, Test test) {
    /** What the index does with the rows that have the value. */
    public enum Test {
        /** The index holds only the rows with the value. */
        KEEPS,
        /** The index holds the other rows, or those on one side of the value. */
        EXCLUDES,
        /** The index holds all rows, and a key expression marks those with the value. */
        MARKS
    }

    private static final Set<String> JSON_PATH_OPERATORS = Functions.words("-> ->> #> #>>");
    private static final Set<String> SEARCHING_OPERATORS = Functions.words("@> <@ && @@ <->");
    private static final Set<String> SEARCHING_FUNCTIONS =
            Functions.words("nullif starts_with strpos position similarity");

    /** A test of a value's length or type says nothing about which value it is. */
    private static final Set<String> FORM_FUNCTIONS = Functions.words("""
            length char_length octet_length pg_column_size cardinality typeof json_typeof jsonb_typeof json_type json_valid
            pg_input_is_valid""");

    public static List<SoughtValue> in(IndexDefinition index, Table table, Dialect dialect) {
        List<SoughtValue> values = new ArrayList<>();
        index.keys().forEach(key -> values.addAll(inKey(IndexExpressions.parse(key.expression(), dialect), table)));
        if (index.predicate() != null) {
            values.addAll(inPredicate(IndexExpressions.parse(index.predicate(), dialect), table));
        }
        return values.stream().distinct().toList();
    }

    public static List<SoughtValue> inPredicate(Expr predicate, Table table) {
        return read(predicate, table, Test.KEEPS).toList();
    }

    public static List<SoughtValue> inKey(Expr key, Table table) {
        return read(key, table, Test.MARKS).toList();
    }

    private static Stream<SoughtValue> read(Node node, Table table, Test test) {
        if (node instanceof Prefix not && not.isNegation()) {
            return read(not.operand(), table, negated(test));
        }
        Stream<SoughtValue> inParts = node.children().stream().flatMap(part -> read(part, table, test));
        if (node instanceof Case choice && choice.subject() != null) {
            // CASE store_no WHEN 7 THEN ... compares without an operator.
            return Stream.concat(pairs(choice.subject(), new Row(choice.tests()), table, test), inParts);
        } else if (node instanceof Expr expr && (test == Test.MARKS ? compares(expr) : !combines(expr))) {
            return testsForm(expr) ? Stream.empty() : pairs(expr, expr, table, excludes(expr) ? negated(test) : test);
        }
        return inParts;
    }

    private static Test negated(Test test) {
        return test == Test.MARKS ? test : Test.EXCLUDES;
    }

    private static boolean combines(Expr expr) {
        return expr instanceof Junction || expr instanceof Case;
    }

    private static boolean compares(Expr expr) {
        if (expr instanceof Infix infix) {
            return switch (infix.operator().kind()) {
                case COMPARISON, MEMBERSHIP, PATTERN -> true;
                case IDENTITY -> !constants(infix.right()).isEmpty();
                default -> SEARCHING_OPERATORS.contains(infix.operator().symbol());
            };
        }
        return expr instanceof Between || (expr instanceof Call call && SEARCHING_FUNCTIONS.contains(call.name()));
    }

    /** Whether the comparison lets rows pass that do not have the constant. */
    private static boolean excludes(Expr comparison) {
        return comparison.all(Expr.class).stream().anyMatch(part -> {
            if (part instanceof Infix infix) {
                Operator operator = infix.operator();
                return operator.isNegative()
                        || (operator.kind() == Operator.Kind.COMPARISON
                                && !operator.symbol().equals("="));
            }
            return (part instanceof Between between && between.operator().isNegative())
                    || part.isNegation()
                    || (part instanceof Call call && call.is("nullif"));
        });
    }

    /** Whether it asks for a length, a type, or a pattern of digits such as the one that guards a cast. */
    private static boolean testsForm(Expr comparison) {
        boolean matchesPattern = comparison instanceof Infix infix
                && Set.of("~", "~*", "GLOB", "NOT GLOB")
                        .contains(infix.operator().symbol());
        return comparison.all(Call.class).stream().anyMatch(call -> FORM_FUNCTIONS.contains(call.simpleName()))
                || (matchesPattern
                        && constants(comparison).stream()
                                .anyMatch(pattern -> pattern.contains("0-9") || pattern.contains("\\d")));
    }

    /** Pairs each column of {@code tested} with each constant of {@code values}. */
    private static Stream<SoughtValue> pairs(Expr tested, Expr values, Table table, Test test) {
        return IndexExpressions.columns(tested, table).stream()
                .flatMap(column -> constants(values).stream().map(value -> new SoughtValue(column, value, test)));
    }

    /** Returns the literals other than JSON keys, with arrays split up. An opaque node counts as one literal. */
    private static List<String> constants(Node node) {
        if (node instanceof Constant constant && constant.isLiteral()) {
            String value = constant.value();
            return value.startsWith("{") ? Restriction.elements(value) : List.of(value);
        } else if (node instanceof Opaque opaque) {
            return List.of(opaque.sql());
        } else if (node instanceof Infix path
                && JSON_PATH_OPERATORS.contains(path.operator().symbol())) {
            return constants(path.left());
        }
        return node.children().stream()
                .flatMap(part -> constants(part).stream())
                .toList();
    }
}
