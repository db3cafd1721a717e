package dev.sqlverdict.propose.index;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.FixedValues;
import dev.sqlverdict.catalog.SoughtValue;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.evidence.Condition;
import dev.sqlverdict.propose.Subject;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import dev.sqlverdict.workload.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells the constants that are a part of a statement from those that vary from call to call, which a plan shows alike:
 * a placeholder's value, the clock, or a literal that stands for a search term, an id or a date.
 */
public final class Constants {
    private static final Set<String> TRUTH_VALUES =
            Set.of("true", "false", "t", "f", "yes", "no", "on", "off", "1", "0");

    /** With these, a constant says how to derive a value, and not which value is sought. */
    private static final Set<String> SHAPING_OPERATORS =
            Set.of("->", "->>", "#>", "#>>", "||", "*", "/", "%", "&", "zone", "case");

    private static final Set<String> SHAPING_FUNCTIONS = ImmutableSet.copyOf(Splitter.on(' ')
            .split("btrim coalesce date_bin date_part date_trunc json_extract json_extract_path_text jsonb_extract_path"
                    + " jsonb_extract_path_text left lpad ltrim mod nullif regexp_replace replace right round rpad rtrim"
                    + " setweight split_part string_to_array substr substring timezone to_tsvector translate trim trunc"
                    + " date datetime ifnull instr julianday strftime time unixepoch"));

    private final Set<String> spelled;
    private final Set<String> passed;

    public Constants(Subject subject) {
        Statement statement = subject.statement();
        Stream<String> views = subject.catalog().tables().values().stream()
                .map(Table::definition)
                .filter(Objects::nonNull);
        this.spelled = values(Stream.concat(Stream.of(statement.sql()), views));
        this.passed = values(statement.samples().stream().flatMap(sample -> sample.values().stream()));
    }

    /** Whether the expression is the same in every call, and so may be a key or have statistics. */
    public boolean isFixed(String expression, Table table) {
        return isFixed(Phrase.of(expression), false) && areFixed(SoughtValue.inKey(expression, table), table);
    }

    /** Whether the condition is the same in every call, and so may be a partial index's predicate. */
    boolean isFixed(Condition condition, Table table) {
        Optional<Column> column = condition.key().column().flatMap(table::column);
        return !condition.correlated()
                && switch (condition.kind()) {
                    case TWO_COLUMNS -> comparesLikeTypes(condition, table);
                    case IS_NULL, NOT_NULL -> column.isPresent();
                    case EQUAL, ANY_OF, NOT_EQUAL, OTHER ->
                        column.filter(each -> each.isStatusLike(table) && areSpelled(condition, each))
                                        .isPresent()
                                && areFixed(SoughtValue.inPredicate(condition.sql(), table), table);
                    case EITHER ->
                        condition.arms().stream().flatMap(List::stream).allMatch(arm -> isFixed(arm, table));
                    default -> false;
                };
    }

    private boolean isFixed(Phrase phrase, boolean withinShaping) {
        boolean shaping = withinShaping || SHAPING_OPERATORS.stream().anyMatch(phrase::contains);
        return IntStream.range(0, phrase.size()).allMatch(index -> {
            Token token = phrase.token(index);
            Token before = phrase.token(index - 1);
            if (token.isLiteral()) {
                return shaping && spelled.contains(normal(token.value()));
            }
            boolean call = before.isName() && !before.isAny("when", "then", "else", "zone");
            boolean typeModifiers = call && (phrase.token(index - 2).is("::") || before.is("varying"));
            return typeModifiers
                    || isFixed(
                            phrase.inner(index),
                            token.is("[") || (call ? SHAPING_FUNCTIONS.contains(before.name()) : shaping));
        });
    }

    private static boolean areFixed(List<SoughtValue> values, Table table) {
        return values.stream().allMatch(value -> FixedValues.isFixed(value, table));
    }

    /** Comparing a date with a moment depends on the time zone, which a predicate may not. */
    private static boolean comparesLikeTypes(Condition condition, Table table) {
        return condition.columns().stream()
                        .flatMap(name -> table.column(name).stream())
                        .map(column -> column.type().family() == DataType.Family.TIMESTAMP_WITH_ZONE)
                        .distinct()
                        .count()
                == 1;
    }

    private boolean areSpelled(Condition condition, Column column) {
        if (condition.constants().isEmpty()) {
            return false;
        } else if (column.type().family() == DataType.Family.BOOLEAN) {
            return Collections.disjoint(passed, TRUTH_VALUES);
        }
        return condition.constants().stream()
                .map(Constants::normal)
                .allMatch(constant -> spelled.contains(constant) && !passed.contains(constant));
    }

    /** Each literal, and each element of one that is an array. */
    private static Set<String> values(Stream<String> texts) {
        return texts.flatMap(text -> Lexer.code(text).stream())
                .filter(token -> token.isLiteral() || token.isAny("true", "false"))
                .map(Token::value)
                .flatMap(value -> value.startsWith("{")
                        ? Stream.concat(Stream.of(value), Splitter.on(',').splitToStream(value))
                        : Stream.of(value))
                .map(Constants::normal)
                .collect(toImmutableSet());
    }

    /** Without what a plan may spell otherwise than the statement does. */
    private static String normal(String value) {
        return CharMatcher.anyOf("-{}\" ").removeFrom(Ascii.toLowerCase(value));
    }
}
