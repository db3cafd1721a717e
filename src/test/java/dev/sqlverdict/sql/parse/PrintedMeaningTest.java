package dev.sqlverdict.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.sql.ScriptSplitter;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Between;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Expr.Prefix;
import dev.sqlverdict.sql.ast.Expr.Row;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.bind.Binder;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class PrintedMeaningTest {
    private static BothEngines engines;

    @BeforeAll
    static void start() throws SQLException {
        engines = new BothEngines();
    }

    @AfterAll
    static void stop() throws SQLException {
        engines.close();
    }

    static Stream<Arguments> fixtures() {
        return Stream.of(Dialect.values())
                .flatMap(dialect -> Stream.of("common", Ascii.toLowerCase(dialect.name()))
                        .flatMap(file ->
                                ScriptSplitter.entries(Resource.text(PrintedMeaningTest.class, file + ".sql")).stream())
                        .map(entry -> Arguments.of(
                                dialect, entry.directives("name").get(0).value(), entry.sql())));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("fixtures")
    void aStatementDoesTheSameWhenPrintedAsParsedAndAsBound(Dialect dialect, String title, String sql)
            throws SQLException {
        SqlTree parsed = SqlParser.statement(sql, dialect);
        SqlTree bound = Binder.bind(parsed, engines.catalog(dialect));
        String printed = SqlPrinter.print(parsed.query().orElseThrow(), dialect);

        assertThat(parsed.root().all(Opaque.class).isEmpty() || sql.contains("ON CONFLICT ("))
                .isEqualTo(!title.startsWith("opaque"));
        // A problem keeps a statement from being rewritten. After an inexact one, the bound tree means something else.
        boolean inexact = title.startsWith("inexact");
        assertThat(bound.problems()).hasSize(inexact || title.startsWith("unresolved") ? 1 : 0);
        assertThat(SqlParser.statement(printed, dialect).root()).isEqualTo(parsed.root());
        String printedBound = SqlPrinter.print(bound.query().orElseThrow(), dialect);
        for (String text : inexact ? List.of(printed) : List.of(printed, printedBound)) {
            assertThat(effect(dialect, text)).as(text).isEqualTo(effect(dialect, sql));
        }
    }

    private static List<String> effect(Dialect dialect, String sql) throws SQLException {
        return engines.rows(dialect, sql, "SELECT * FROM t ORDER BY id", "SELECT * FROM u ORDER BY id");
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    void generatedExpressionsKeepTheirTreesAndTheirValues(Dialect dialect) throws SQLException {
        RandomExpressions expressions = new RandomExpressions(new Random(7), dialect);
        int tries = Integer.getInteger("parser.expressions", 600);
        int valid = 0;
        for (int round = 0; round < tries; round++) {
            String sql = expressions.next();
            List<String> expected;
            try {
                expected = values(dialect, sql);
            } catch (SQLException invalid) {
                continue;
            }
            valid++;
            Expr parsed = SqlParser.expression(sql, dialect);
            for (Expr tree : List.of(parsed, parenthesized(parsed))) {
                String printed = SqlPrinter.print(tree, dialect);
                assertThat(SqlParser.expression(printed, dialect))
                        .as("%s%n%s", sql, printed)
                        .isEqualTo(parsed);
                assertThat(values(dialect, printed)).as("%s%n%s", sql, printed).isEqualTo(expected);
            }
        }
        assertThat(valid).isGreaterThan(tries / 3);
    }

    /** With every operation in parentheses, so that the server computes it as the tree groups it. */
    private static Expr parenthesized(Expr expr) {
        Expr inner = (Expr) expr.map(child -> child instanceof Expr part ? parenthesized(part) : child);
        boolean operation = (expr instanceof Infix infix && !infix.is(Operator.ESCAPE))
                || expr instanceof Prefix
                || expr instanceof Between
                || expr instanceof Cast;
        return operation ? new Row(List.of(inner)) : inner;
    }

    private static List<String> values(Dialect dialect, String expression) throws SQLException {
        return engines.rows(dialect, "SELECT " + expression + " FROM t ORDER BY t.id");
    }
}
