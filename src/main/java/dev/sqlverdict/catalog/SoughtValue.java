package dev.sqlverdict.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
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
        /** It holds only those. */
        KEEPS,
        /** It holds the others, or those on one side of the value. */
        EXCLUDES,
        /** It holds all rows, and a key tells those from the others. */
        MARKS
    }

    private static final String[] SEPARATORS = {"and", "or", ",", "case", "when", "then", "else", "end"};
    private static final String[] EXCLUDING = {"<>", "!=", "<", "<=", ">", ">=", "not", "distinct", "nullif"};
    private static final String[] COMPARING = {
        "=", "==", "<>", "!=", "<", "<=", ">", ">=", "in", "between", "like", "ilike", "glob", "~~", "~~*", "~", "~*",
        "@>", "<@", "&&", "@@", "<->"
    };
    private static final String[] SEARCHING_FUNCTIONS = {"nullif", "starts_with", "strpos", "position", "similarity"};

    /** A test of a value's length or type says nothing about which value it is. */
    private static final String[] FORM_FUNCTIONS = {
        "length",
        "char_length",
        "octet_length",
        "pg_column_size",
        "cardinality",
        "typeof",
        "json_typeof",
        "jsonb_typeof",
        "json_type",
        "json_valid",
        "pg_input_is_valid"
    };

    public static List<SoughtValue> in(IndexDefinition index, Table table) {
        return Stream.concat(
                        index.keys().stream().flatMap(key -> inKey(key.expression(), table).stream()),
                        Stream.ofNullable(index.predicate())
                                .flatMap(predicate -> inPredicate(predicate, table).stream()))
                .distinct()
                .toList();
    }

    public static List<SoughtValue> inPredicate(String predicate, Table table) {
        return read(Phrase.of(predicate), table, Test.KEEPS).toList();
    }

    public static List<SoughtValue> inKey(String expression, Table table) {
        return read(Phrase.of(expression), table, Test.MARKS).toList();
    }

    private static Stream<SoughtValue> read(Phrase expression, Table table, Test test) {
        Phrase whole = expression.unwrapped();
        if (whole.has(0, "not", "(") && whole.size() == 2) {
            return read(whole.from(1), table, negated(test));
        }
        List<Phrase> parts = parts(whole);
        if (parts.size() > 1) {
            return Stream.concat(
                    ofSimpleCase(whole, table, test), parts.stream().flatMap(part -> read(part, table, test)));
        } else if (test == Test.MARKS && tokens(whole).noneMatch(token -> token.isAny(COMPARING))) {
            return IntStream.range(0, whole.size())
                    .boxed()
                    .flatMap(index -> whole.token(index - 1).isAny(SEARCHING_FUNCTIONS)
                            ? ofComparison(whole.inner(index), table, test)
                            : read(whole.inner(index), table, test));
        }
        return ofComparison(whole, table, test);
    }

    private static Stream<SoughtValue> ofComparison(Phrase comparison, Table table, Test test) {
        if (testsForm(comparison)) {
            return Stream.empty();
        }
        boolean excludes = allTokens(comparison).anyMatch(token -> token.isAny(EXCLUDING));
        return pairs(columns(comparison, table), constants(comparison), excludes ? negated(test) : test);
    }

    private static Test negated(Test test) {
        return test == Test.MARKS ? test : Test.EXCLUDES;
    }

    /** The parts between AND, OR, commas and the words of a CASE. */
    private static List<Phrase> parts(Phrase expression) {
        List<Phrase> parts = new ArrayList<>();
        int start = 0;
        boolean inBetween = false;
        for (int index = 0; index < expression.size(); index++) {
            Token token = expression.token(index);
            if (token.is("between") || (inBetween && token.is("and"))) {
                inBetween = !inBetween;
            } else if (token.isAny(SEPARATORS)) {
                parts.add(expression.slice(start, index));
                start = index + 1;
            }
        }
        parts.add(expression.from(start));
        return parts;
    }

    /** {@code CASE store_no WHEN 7 THEN ...} compares without an operator. */
    private static Stream<SoughtValue> ofSimpleCase(Phrase expression, Table table, Test test) {
        int start = expression.find("case");
        if (!expression.contains("case") || !expression.from(start).contains("when")) {
            return Stream.empty();
        }
        Phrase rest = expression.from(start);
        List<String> values = rest.split("when").stream()
                .skip(1)
                .flatMap(branch -> constants(branch.split("then").get(0)).stream())
                .toList();
        return pairs(columns(rest.slice(1, rest.find("when")), table), values, test);
    }

    /** Whether it asks for a length, a type, or a pattern of digits such as the one that guards a cast. */
    private static boolean testsForm(Phrase comparison) {
        List<String> constants = constants(comparison);
        return comparison.levels().stream()
                        .anyMatch(level -> Stream.of(FORM_FUNCTIONS).anyMatch(name -> level.contains(name, "(")))
                || (tokens(comparison).anyMatch(token -> token.isAny("~", "~*", "glob"))
                        && constants.stream().anyMatch(pattern -> pattern.contains("0-9") || pattern.contains("\\d")));
    }

    private static Stream<SoughtValue> pairs(Set<Column> columns, List<String> values, Test test) {
        return columns.stream().flatMap(column -> values.stream().map(value -> new SoughtValue(column, value, test)));
    }

    /** Each literal but a JSON key, and each element of one that is an array. */
    private static List<String> constants(Phrase comparison) {
        List<String> constants = new ArrayList<>();
        for (Phrase level : comparison.levels()) {
            for (int index = 0; index < level.size(); index++) {
                if (level.token(index).isLiteral() && !level.token(index - 1).isAny("->", "->>", "#>", "#>>")) {
                    String value = level.token(index).value();
                    constants.addAll(
                            value.startsWith("{")
                                    ? Splitter.on(',')
                                            .trimResults(CharMatcher.anyOf("{}\" "))
                                            .splitToList(value)
                                    : List.of(value));
                }
            }
        }
        return constants;
    }

    private static Set<Column> columns(Phrase comparison, Table table) {
        Set<Column> columns = new LinkedHashSet<>();
        for (Phrase level : comparison.levels()) {
            for (int index = 0; index < level.size(); index++) {
                Token after = level.token(index + 1);
                if (level.token(index).isName()
                        && !level.token(index - 1).isAny("::", "as")
                        && !after.isAny("(", ".")
                        && !after.isLiteral()) {
                    table.column(level.token(index).name()).ifPresent(columns::add);
                }
            }
        }
        return columns;
    }

    private static Stream<Token> tokens(Phrase level) {
        return IntStream.range(0, level.size()).mapToObj(level::token);
    }

    private static Stream<Token> allTokens(Phrase phrase) {
        return phrase.levels().stream().flatMap(SoughtValue::tokens);
    }
}
