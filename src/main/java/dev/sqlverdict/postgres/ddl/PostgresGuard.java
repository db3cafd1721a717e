package dev.sqlverdict.postgres.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CompileTimeConstant;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.CreateIndex;
import dev.sqlverdict.catalog.Index;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.Guard;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Logins;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.run.Routines;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Steps;
import dev.sqlverdict.sql.Cursor;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Allows the changes that can alter a statement's speed and nothing else. Make it before anything is built in the copy. */
public final class PostgresGuard implements Guard {
    private static final int MAX_NAME_BYTES = 63;

    private static final List<String> STATISTICS_KINDS = List.of("ndistinct", "dependencies", "mcv");

    private final Login runner;
    private final ChangeReader reader;
    private final References references;
    private final QueryRules queries;
    private final ReplacementReader replacements;

    private final Set<Name> relations;
    private final Set<Name> statisticsObjects;
    private final List<String> methods;

    public PostgresGuard(Logins logins, Catalog catalog) {
        runner = logins.runner();

        reader = new ChangeReader(catalog);
        Routines routines = new Routines(logins.administrator());
        try (Session session = logins.administrator().open()) {
            references = new References(session, runner, catalog);
            queries = new QueryRules(catalog, references, routines);
            replacements = new ReplacementReader(logins, routines, catalog, references);
            relations =
                    names(session, "SELECT nspname, relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace");
            statisticsObjects = names(
                    session,
                    "SELECT nspname, stxname FROM pg_statistic_ext JOIN pg_namespace n ON n.oid = stxnamespace");
            methods = session.query(
                    "SELECT amname FROM pg_am WHERE amtype = 'i' UNION SELECT 'bloom' ORDER BY 1",
                    row -> row.getString(1));
        }
    }

    @Override
    public Change read(String sql, @Nullable String statement) {
        Change change = Refusal.onFailure(
                () -> ReplacementReader.takes(Phrase.of(sql)) ? replacements.read(sql) : reader.read(sql, statement));
        check(change);
        return change;
    }

    @Override
    public void check(Change change) {
        if (Refusal.onFailure(change::sql).indexOf('\0') >= 0) {
            throw new Refusal("a NUL character is not allowed");
        } else if (change instanceof Change.AddIndex index) {
            checkIndex(index);
        } else if (change instanceof Change.DropIndex drop) {
            checkDrop(drop.index());
        } else if (change instanceof Change.AddStatistics statistics) {
            checkStatistics(statistics);
        } else if (change instanceof Change.AddExtension extension) {
            requireOneOf(IndexExtensions.ALL, extension.name(), "extension");
        } else if (change instanceof Change.Setting setting) {
            PlannerSettings.check(setting, runner);
        } else if (change instanceof Change.Replacement) {
            if (!Refusal.onFailure(() -> replacements.read(change.sql())).equals(change)) {
                throw new Refusal("a replacement must be read by the guard");
            }
        } else {
            Refusal.onFailure(() -> {
                queries.check(Steps.of(change.sql()));
                return change;
            });
        }
    }

    @Override
    public void checkReplacement(String original, Change.Rewrite rewrite) {
        Refusal.onFailure(() -> {
            queries.checkReplacement(original, rewrite.sql());
            return rewrite;
        });
    }

    private void checkIndex(Change.AddIndex given) {
        IndexDefinition index = Refusal.onFailure(() -> asTheServerReads(given));
        Table table = table(index.table());
        requireFree(given.qualifiedName(), relations);
        requireOneOf(methods, index.method(), "index method");
        Stream<String> keys = index.keys().stream().map(IndexDefinition.Key::expression);
        Stream<String> included = index.include().stream().map(Quoting::identifier);
        checkExpressions(
                Streams.concat(keys, included, Stream.ofNullable(index.predicate()))
                        .toList(),
                table);
    }

    /** A rule may have put anything into a text field. What counts is the statement that they make together. */
    private IndexDefinition asTheServerReads(Change.AddIndex index) {
        IndexDefinition definition = index.definition();
        for (IndexDefinition.Key key : definition.keys()) {
            Stream.of(key.expression(), key.collation(), key.operatorClass())
                    .filter(Objects::nonNull)
                    .forEach(SqlText::fragment);
        }
        Stream.of(definition.options(), definition.predicate())
                .filter(Objects::nonNull)
                .forEach(SqlText::fragment);
        return reader.addIndex(CreateIndex.parse(index.sql())).definition();
    }

    private void checkDrop(Index given) {
        Index index = reader.index(reference(given.name()));
        if (index.backsConstraint()) {
            throw new Refusal(
                    "a constraint or replica identity needs %s, so dropping it changes behaviour", index.name());
        } else if (index.unique()) {
            throw new Refusal("%s is unique, so dropping it changes which writes succeed", index.name());
        } else if (index.parent() != null) {
            throw new Refusal("%s is a part of %s, which can only be dropped whole", index.name(), index.parent());
        } else if (!index.equals(given)) {
            throw new Refusal("the catalog has another definition for %s", index.name());
        }
    }

    private void checkStatistics(Change.AddStatistics statistics) {
        Table table = table(statistics.table());
        requireFree(statistics.name(), statisticsObjects);
        if (relations.stream()
                .noneMatch(name -> name.schema().equals(statistics.name().schema()))) {
            throw new Refusal(
                    "schema %s does not exist, or the workload does not reach it",
                    Quoting.identifier(statistics.name().schema()));
        }
        statistics.kinds().forEach(kind -> requireOneOf(STATISTICS_KINDS, kind, "statistics kind"));
        for (String expression : statistics.expressions()) {
            if (Refusal.onFailure(() -> SqlText.fragment(expression)).size() > 1) {
                throw new Refusal("an expression in CREATE STATISTICS needs parentheses");
            }
        }
        checkExpressions(statistics.expressions(), table);
    }

    /** Plain columns need no word with the server. */
    private void checkExpressions(List<String> expressions, Table table) {
        List<String> computed = new ArrayList<>();
        for (String expression : expressions) {
            Optional<String> column = IndexDefinition.Key.ascending(expression).column();
            if (column.isEmpty()) {
                computed.add("(" + expression + ")");
            } else if (table.column(column.get()).isEmpty()) {
                throw new Refusal("%s has no column %s", table.name(), expression);
            }
        }
        if (!computed.isEmpty()) {
            references.check("SELECT " + String.join(", ", computed) + " FROM "
                    + table.name().sql());
        }
    }

    private Table table(Name name) {
        return reader.table(reference(name));
    }

    private static Cursor.Reference reference(Name name) {
        return new Cursor.Reference(name.schema(), name.name());
    }

    private static void requireFree(Name name, Set<Name> taken) {
        if (taken.contains(name)) {
            throw new Refusal("the name %s is taken: choose another, or leave it out", name);
        } else if (name.name().isEmpty() || name.name().getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new Refusal("a name must have 1 to " + MAX_NAME_BYTES + " bytes: choose another, or leave it out");
        }
    }

    private static void requireOneOf(List<String> allowed, String name, @CompileTimeConstant final String what) {
        if (!allowed.contains(name)) {
            throw new Refusal(what + " %s is not one of %s", Quoting.identifier(name), String.join(", ", allowed));
        }
    }

    private static Set<Name> names(Session session, String query) {
        return Set.copyOf(session.query(query, row -> new Name(row.getString(1), row.getString(2))));
    }
}
