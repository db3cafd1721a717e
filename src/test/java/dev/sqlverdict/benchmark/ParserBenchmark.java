package dev.sqlverdict.benchmark;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.ast.TableName;
import dev.sqlverdict.sql.bind.Binder;
import dev.sqlverdict.sql.parse.SqlParser;
import dev.sqlverdict.sql.parse.SqlPrinter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Replays an engine's own tests, and has the engine judge whether each valid query or write means the same when it is printed from its
 * parsed tree and from its bound tree. Takes PostgreSQL's {@code src/test/regress} or SQLite's {@code test} folder, and optionally a
 * pattern for the names of the files to judge. Findings go to the error stream. Without arguments, it measures how time grows with size.
 */
public final class ParserBenchmark {
    private static final Pattern QUERY_OR_WRITE =
            Pattern.compile("(?is)(\\(|(select|with|values|table|insert|replace|update|delete|merge)\\b).*");

    private enum Verdict {
        SAME_MEANING,
        SAME_PLAN,
        SAME_ROWS,
        NOT_JUDGED,
        MISREAD
    }

    private final CorpusDatabase database;
    private final Multiset<String> counts = TreeMultiset.create();
    private String file = "";

    private ParserBenchmark(CorpusDatabase database) {
        this.database = database;
    }

    public static void main(String[] arguments) throws IOException, SQLException {
        if (arguments.length == 0) {
            measureGrowth();
            return;
        }
        Path folder = Path.of(arguments[0]);
        try (CorpusDatabase database = Files.exists(folder.resolve("parallel_schedule"))
                ? new PostgresCorpus(folder)
                : new SqliteCorpus(folder)) {
            new ParserBenchmark(database).run(Pattern.compile(arguments.length > 1 ? arguments[1] : ""));
        }
    }

    private void run(Pattern chosen) throws IOException, SQLException {
        for (Path path : database.files()) {
            file = path.getFileName().toString();
            if (chosen.matcher(file).find()) {
                counts.add("files");
                for (String sql : database.open(path)) {
                    try {
                        if (QUERY_OR_WRITE.matcher(sql).matches()) {
                            check(sql, database.meaning(sql));
                        }
                        database.replay(sql);
                    } catch (SQLException invalid) {
                        counts.add("refused by the server");
                    }
                }
            }
        }
        counts.forEachEntry((what, count) -> System.out.printf("%7d  %s%n", count, what));
    }

    private void check(String sql, String meaning) throws SQLException {
        counts.add("valid");
        SqlTree parsed = SqlParser.statementOrOpaque(sql, database.dialect());
        if (parsed.query().isEmpty()) {
            report("not parsed", sql, parsed.problems().toString());
            return;
        }
        Query query = parsed.query().orElseThrow();
        if (!query.all(Opaque.class).isEmpty()) {
            report("has an opaque part", query.all(Opaque.class).get(0).sql(), "");
        }
        Optional<TableName> target = query.all(Dml.class).stream()
                .findFirst()
                .flatMap(write -> write.target().tableName());
        Map<String, Verdict> verdicts = new HashMap<>(Map.of(sql, Verdict.SAME_MEANING));
        Original original = new Original(sql, meaning, target, verdicts);
        judge("parsed", original, query);
        SqlTree bound = Binder.bind(parsed, database.catalog(query.all(TableName.class)));
        if (bound.problems().isEmpty()) {
            judge("bound", original, bound.query().orElseThrow());
        } else {
            report("bound with problems", sql, bound.problems().toString());
        }
        Query wrong = withWrongPrecedence(query);
        if (!wrong.equals(query)) {
            judge("control with a wrong precedence", original, wrong);
        }
    }

    /** @param verdicts on the texts that were already judged */
    private record Original(String sql, String meaning, Optional<TableName> target, Map<String, Verdict> verdicts) {}

    /** Reads {@code a + b * c} as {@code (a + b) * c}, to show that the server's judgement can fail. */
    private static Query withWrongPrecedence(Query query) {
        return Mapper.deep(node -> node instanceof Infix sum
                                && sum.is(Operator.PLUS, Operator.MINUS)
                                && sum.right() instanceof Infix product
                                && product.is(Operator.TIMES)
                        ? new Infix(
                                new Infix(sum.left(), sum.operator(), product.left()), Operator.TIMES, product.right())
                        : null)
                .on(query);
    }

    private void judge(String tree, Original original, Query query) {
        String printed;
        try {
            printed = SqlPrinter.print(query, database.dialect());
        } catch (RuntimeException unprintable) {
            report(tree + ": not printed", original.sql(), unprintable.toString());
            return;
        }
        Verdict verdict = original.verdicts().computeIfAbsent(printed, text -> compare(original, text));
        if (verdict == Verdict.SAME_MEANING || verdict == Verdict.SAME_PLAN) {
            counts.add(tree + ": " + verdict);
        } else {
            report(tree + ": " + verdict, original.sql(), printed);
        }
    }

    /** Tries the strictest evidence first. Equal results count only if they hold rows. */
    private Verdict compare(Original original, String printed) {
        try {
            if (database.meaning(printed).equals(original.meaning())) {
                return Verdict.SAME_MEANING;
            }
        } catch (SQLException invalid) {
            return Verdict.MISREAD;
        }
        List<String> expected;
        try {
            if (database.plan(printed).equals(database.plan(original.sql()))) {
                return Verdict.SAME_PLAN;
            }
            expected = database.effect(original.sql(), original.target());
            if (!expected.equals(database.effect(original.sql(), original.target()))) {
                return Verdict.NOT_JUDGED;
            }
        } catch (SQLException failsWhenRun) {
            return Verdict.NOT_JUDGED;
        }
        try {
            if (!expected.equals(database.effect(printed, original.target()))) {
                return Verdict.MISREAD;
            }
            return expected.size() > 1 ? Verdict.SAME_ROWS : Verdict.NOT_JUDGED;
        } catch (SQLException onlyPrintedFails) {
            return Verdict.MISREAD;
        }
    }

    private void report(String what, String sql, String detail) {
        counts.add(what);
        System.err.println(String.join("\t", what, file, sql.replaceAll("\\s+", " "), detail.replaceAll("\\s+", " ")));
    }

    /** Each form is a head, a part that is repeated with its number, and a tail. */
    private static void measureGrowth() {
        List<List<String>> forms = List.of(
                List.of("SELECT a", ", a + %d", " FROM (SELECT 1 AS a) t"),
                List.of("SELECT a FROM (SELECT 1 AS a) t WHERE a = 0", " OR a = %d", ""),
                List.of("SELECT a FROM (SELECT 1 AS a) t WHERE a IN (0", ", %d", ")"),
                List.of("VALUES (0, 'x')", ", (%d, 'x')", ""),
                List.of("SELECT CASE a", " WHEN %d THEN a", " END FROM (SELECT 1 AS a) t"),
                List.of("SELECT 0", " UNION ALL SELECT %d", ""),
                List.of("SELECT 'x'", " || %d", ""),
                List.of("SELECT t.a FROM (SELECT 1 AS a) t", " JOIN (SELECT 1 AS a) t%1$d ON t%1$d.a = t.a", ""),
                List.of("WITH c AS (SELECT 1 AS a)", ", c%d AS (SELECT a FROM c)", " SELECT a FROM c"));
        for (List<String> form : forms) {
            int small = form.get(1).matches(".*(SELECT|\\|\\|).*") ? 20 : 1000;
            fastestMillis(form, 10 * small);
            double before = fastestMillis(form, small);
            double after = fastestMillis(form, 10 * small);
            System.out.printf(
                    "%5d parts %7.2f ms, ten times as many %7.2f ms (%4.1fx): %s%n",
                    small, before, after, after / before, form.get(1));
        }
    }

    private static double fastestMillis(List<String> form, int parts) {
        StringBuilder sql = new StringBuilder(form.get(0));
        for (int part = 1; part <= parts; part++) {
            sql.append(form.get(1).formatted(part));
        }
        sql.append(form.get(2));
        long fastest = Long.MAX_VALUE;
        for (int run = 0; run < 7; run++) {
            long start = System.nanoTime();
            SqlTree tree = Binder.bind(sql.toString(), new Catalog(Map.of(), List.of()));
            SqlPrinter.print(tree.query().orElseThrow(), Dialect.POSTGRESQL);
            fastest = Math.min(fastest, System.nanoTime() - start);
        }
        return fastest / 1e6;
    }
}
