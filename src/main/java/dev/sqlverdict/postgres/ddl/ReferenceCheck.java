package dev.sqlverdict.postgres.ddl;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.guard.LexicalRules;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Resource;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Checks, without running a query, that the objects it names exist and its functions have no side effects. */
final class ReferenceCheck {
    /** The SQLSTATEs for an unknown table, column, function or operator, type or collation, and schema. */
    private static final Set<String> MISSING = Set.of("42P01", "42703", "42883", "42704", "3F000");

    private final Login runner;
    private final Set<String> sideEffectFunctions;
    private final Set<String> columnNames;

    ReferenceCheck(Session administrator, Login runner, Catalog catalog) {
        this.runner = runner;
        sideEffectFunctions = Set.copyOf(administrator.query(
                Resource.text(ReferenceCheck.class, "acting-functions.sql"), row -> row.getString(1)));
        columnNames = catalog.tables().values().stream()
                .flatMap(table -> table.columns().stream())
                .map(Column::name)
                .collect(toImmutableSet());
    }

    /** Has the server compile a single query. Errors other than unknown names are left for the trial to report. */
    void check(String query) {
        refuseSideEffects(query);
        Map<String, String> numbers = new HashMap<>();
        Placeholders.of(query).forEach(placeholder -> numbers.put(placeholder, "$" + (numbers.size() + 1)));
        try (Session session = runner.open()) {
            session.execute("PREPARE checked AS " + Placeholders.fill(query, numbers));
        } catch (StatementFailure failure) {
            // A placeholder whose type the server cannot tell is taken as text, for which there may be no operator.
            boolean guessed = !numbers.isEmpty()
                    && failure.sqlState().equals("42883")
                    && failure.getMessage().contains("text");
            if (MISSING.contains(failure.sqlState()) && !guessed) {
                throw Refusal.of(failure);
            }
        }
    }

    boolean hasSideEffects(String function) {
        return sideEffectFunctions.contains(function);
    }

    void refuseSideEffects(String sql) {
        for (LexicalRules.NameUse use : new LexicalRules(Dialect.POSTGRESQL).nameUses(sql)) {
            // (1).f means f(1).
            boolean called = use.called() || (use.previous().equals(".") && !columnNames.contains(use.name()));
            if (called && !use.isString() && hasSideEffects(use.name())) {
                throw new Refusal("%s() has effects beyond its result, and is not allowed", use.name());
            }
        }
    }
}
