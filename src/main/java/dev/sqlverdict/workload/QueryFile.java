package dev.sqlverdict.workload;

import com.google.common.primitives.Doubles;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Script;
import dev.sqlverdict.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a workload from SQL text with {@code -- name:}, {@code -- weight:} and {@code -- params:} lines. */
public final class QueryFile {
    /** A longer statement is skipped. */
    public static final int MAX_STATEMENT_CHARACTERS = 1 << 20;

    private static final Set<String> UTILITY_WORDS = Set.of(
            "abort",
            "alter",
            "analyze",
            "begin",
            "checkpoint",
            "close",
            "cluster",
            "comment",
            "commit",
            "create",
            "deallocate",
            "discard",
            "drop",
            "end",
            "grant",
            "listen",
            "lock",
            "notify",
            "reindex",
            "release",
            "reset",
            "revoke",
            "rollback",
            "savepoint",
            "set",
            "show",
            "start",
            "truncate",
            "unlisten",
            "vacuum");

    private final List<Statement> statements = new ArrayList<>();
    private final List<Workload.Skipped> skipped = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private final List<Script.Directive> pending = new ArrayList<>();
    private long passedOver;

    private QueryFile() {}

    /** A statement without a name is called {@code query_1}, {@code query_2} and so on, by its position. */
    public static Workload parse(String text) {
        QueryFile file = new QueryFile();
        Script.entries(text).forEach(file::read);
        return new Workload(List.copyOf(file.statements), List.copyOf(file.skipped), file.passedOver);
    }

    private void read(Script.Entry next) {
        if (!next.directives("name").isEmpty()) {
            pending.clear();
        }
        pending.addAll(next.directives());
        List<Token> tokens = Lexer.code(next.sql());
        if (!tokens.isEmpty() && UTILITY_WORDS.contains(tokens.get(0).name())) {
            // Its directives are meant for the query that follows.
            passedOver++;
            return;
        }
        Script.Entry entry = new Script.Entry(next.sql(), next.line(), List.copyOf(pending));
        pending.clear();
        String name = uniqueName(entry);
        try {
            statements.add(statement(name, entry));
        } catch (Failure failure) {
            skipped.add(new Workload.Skipped(name, entry.sql(), entry.line(), failure.getMessage()));
        }
    }

    private String uniqueName(Script.Entry entry) {
        String wanted = entry.name().orElse("query_" + (names.size() + 1));
        String name = wanted;
        for (int copy = names.size() + 1; !names.add(name); copy++) {
            name = wanted + "_" + copy;
        }
        return name;
    }

    private static Statement statement(String name, Script.Entry entry) {
        if (entry.sql().isEmpty()) {
            throw new Failure("no statement follows");
        }
        if (entry.sql().length() > MAX_STATEMENT_CHARACTERS) {
            throw new Failure("the statement is longer than " + MAX_STATEMENT_CHARACTERS + " characters");
        }
        String sql = Placeholders.numbered(Phrase.of(entry.sql()).text());
        List<String> placeholders = Placeholders.of(sql);
        List<Map<String, String>> samples = entry.directives("params").stream()
                .map(directive -> ParameterLine.values(directive.value(), placeholders))
                .distinct()
                .toList();
        double weight = entry.directives("weight").stream()
                .mapToDouble(QueryFile::weight)
                .reduce(1, (earlier, later) -> later);
        return new Statement(name, sql, entry.line(), weight, samples.isEmpty() ? List.of(Map.of()) : samples);
    }

    private static double weight(Script.Directive directive) {
        Double weight = Doubles.tryParse(directive.value());
        if (weight == null || !Double.isFinite(weight) || weight <= 0) {
            throw new Failure("the weight \"" + directive.value() + "\" is not a positive number such as 1500");
        }
        return weight;
    }
}
