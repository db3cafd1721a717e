package dev.sqlverdict.propose.index;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.evidence.Condition;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.workload.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells the constants that a program spells out from those that it passes in, which a plan shows alike. */
final class Constants {
    private static final Set<String> TRUTH_VALUES =
            Set.of("true", "false", "t", "f", "yes", "no", "on", "off", "1", "0");

    private final Set<String> spelled;
    private final Set<String> passed;

    Constants(Statement statement, Catalog catalog) {
        Stream<String> views =
                catalog.tables().values().stream().map(Table::definition).filter(Objects::nonNull);
        this.spelled = values(Stream.concat(Stream.of(statement.sql()), views));
        this.passed = values(statement.samples().stream().flatMap(sample -> sample.values().stream()));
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
                                .isPresent();
                    case EITHER ->
                        condition.arms().stream().flatMap(List::stream).allMatch(arm -> isFixed(arm, table));
                    default -> false;
                };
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
        return passed.isEmpty()
                || condition.constants().stream()
                        .map(Ascii::toLowerCase)
                        .allMatch(constant -> spelled.contains(constant) && !passed.contains(constant));
    }

    private static Set<String> values(Stream<String> texts) {
        return texts.flatMap(text -> Lexer.code(text).stream())
                .filter(token -> token.isLiteral() || token.isAny("true", "false", "null"))
                .map(token -> Ascii.toLowerCase(token.value()))
                .collect(toImmutableSet());
    }
}
