package dev.sqlverdict.workload;

import com.google.common.base.Ascii;
import dev.sqlverdict.analysis.References;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.DataType.Family;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Token;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Decides whether {@code @delta}, in a statement without values, is a placeholder or PostgreSQL's absolute value of a column. It can
 * be the operator only where the statement's tables have a numeric column of that name.
 */
public final class AtSigns {
    private static final Set<Family> NUMBERS = Set.of(Family.INTEGER, Family.DECIMAL, Family.FLOAT);
    private static final String[] COMPARISONS = {"=", "<>", "!=", "<", "<=", ">", ">=", "between"};

    private final Catalog catalog;
    private final boolean workloadUsesAtPlaceholders;

    public AtSigns(Workload workload, Catalog catalog) {
        this.catalog = catalog;
        workloadUsesAtPlaceholders = workload.statements().stream().anyMatch(this::hasCertainPlaceholder);
    }

    /**
     * The statement, with a space after each sign that is the operator.
     *
     * @throws Failure if both readings are plausible
     */
    public Statement resolve(Statement statement) {
        List<String> names = names(statement);
        if (names.isEmpty() || hasCertainPlaceholder(statement)) {
            return statement;
        }
        Phrase text = Phrase.of(statement.sql());
        boolean operators = names.stream().allMatch(name -> isUsedAsColumn(name, text));
        if (operators && !workloadUsesAtPlaceholders) {
            return statement.withSql(Placeholders.withAtOperators(statement.sql(), List.of()));
        }
        if (!operators && workloadUsesAtPlaceholders) {
            return statement;
        }
        String column = names.get(0).substring(1);
        throw new Failure("@" + column + " may be a placeholder, or the absolute value of the column " + column
                + "; write :" + column + " for the placeholder, or abs(" + column + ")");
    }

    /** A rewrite has no placeholder that its original lacks. */
    public String resolveRewrite(String rewrite, Statement original) {
        return catalog.dialect() == Dialect.POSTGRESQL
                ? Placeholders.withAtOperators(rewrite, names(original))
                : rewrite;
    }

    private static List<String> names(Statement statement) {
        return Placeholders.of(statement.sql()).stream()
                .filter(name -> name.startsWith("@"))
                .toList();
    }

    private boolean hasCertainPlaceholder(Statement statement) {
        return names(statement).stream()
                .anyMatch(name -> catalog.dialect() != Dialect.POSTGRESQL
                        || !statement.unfilled().contains(name)
                        || standsForValue(name, Lexer.code(statement.sql()))
                        || !namesNumericColumn(name, statement));
    }

    private boolean namesNumericColumn(String name, Statement statement) {
        return References.tables(statement.bound(catalog).root()).values().stream()
                .flatMap(table -> table.column(column(name)).stream())
                .anyMatch(column -> NUMBERS.contains(column.type().family()));
    }

    /** As in {@code id = @id}, {@code LIMIT @size} and {@code VALUES (@id)}. */
    private static boolean standsForValue(String name, List<Token> tokens) {
        return IntStream.range(2, tokens.size())
                .filter(index -> tokens.get(index).text().equals(name))
                .anyMatch(index -> tokens.get(index - 1).isAny("limit", "offset")
                        || (tokens.get(index - 1).kind() == Token.Kind.OPERATOR
                                && tokens.get(index - 2).name().equals(column(name)))
                        || (tokens.get(0).is("insert") && tokens.stream().noneMatch(token -> token.is("from"))));
    }

    /** Whether it stands only where a placeholder would be pointless: compared with a constant, or as a query's result or order. */
    private static boolean isUsedAsColumn(String name, Phrase statement) {
        return statement.levels().stream()
                .allMatch(level -> IntStream.range(0, level.size())
                        .filter(index -> level.token(index).text().equals(name))
                        .allMatch(index -> isComparedWithConstant(level, index)
                                || (level.equals(statement) && level.has(0, "select") && isListItem(level, index))));
    }

    private static boolean isComparedWithConstant(Phrase level, int index) {
        Token other = level.token(index + 2);
        return level.token(index + 1).isAny(COMPARISONS)
                && (other.kind() == Token.Kind.NUMBER
                        || (other.kind() == Token.Kind.PLACEHOLDER
                                && !other.text().startsWith("@")));
    }

    private static boolean isListItem(Phrase level, int index) {
        return level.token(index - 1).isAny("select", ",", "by")
                && level.token(index + 1).kind() != Token.Kind.OPERATOR;
    }

    private static String column(String name) {
        return Ascii.toLowerCase(name.substring(1));
    }
}
