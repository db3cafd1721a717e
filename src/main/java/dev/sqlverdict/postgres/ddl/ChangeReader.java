package dev.sqlverdict.postgres.ddl;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.errorprone.annotations.CompileTimeConstant;
import dev.sqlverdict.analysis.StatementKind;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.CreateIndex;
import dev.sqlverdict.catalog.Index;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.GeneratedName;
import dev.sqlverdict.proposal.Steps;
import dev.sqlverdict.sql.Cursor;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns one statement of a proposal into a change. It refuses what no change can express; the rest is checked afterwards. */
final class ChangeReader {
    private final Catalog catalog;

    ChangeReader(Catalog catalog) {
        this.catalog = catalog;
    }

    Change read(String sql, @Nullable String statement) {
        Phrase whole = Phrase.of(sql);
        Phrase phrase = whole.token(whole.size() - 1).is(";") ? whole.slice(0, whole.size() - 1) : whole;
        if (SqlText.startsQuery(phrase)
                || (statement != null && StatementKind.of(sql, Dialect.POSTGRESQL) == StatementKind.WRITE)
                || Steps.isScript(phrase.text())) {
            return new Change.Rewrite(
                    named(statement, "a query"),
                    Placeholders.numbered(Steps.of(phrase.text()).droppedOnCommit()),
                    "",
                    List.of());
        }
        if (phrase.has(0, "create", "temp") || phrase.has(0, "create", "temporary")) {
            throw new Refusal(
                    "a temporary table is a step of one query: make it with CREATE TEMP TABLE name, under the query's name and before it");
        }
        String bare = Lexer.replace(phrase.text(), token -> token.kind() == Token.Kind.COMMENT ? " " : token.text());
        Cursor cursor = new Cursor(SqlText.single(bare));
        if (phrase.has(0, "create", "index") || phrase.has(0, "create", "unique", "index")) {
            return addIndex(CreateIndex.parse(Placeholders.withAtOperators(bare, List.of())));
        } else if (cursor.accept("drop", "index")) {
            return dropIndex(cursor);
        } else if (cursor.accept("create", "statistics")) {
            return addStatistics(cursor);
        } else if (cursor.accept("create", "extension")) {
            return addExtension(cursor);
        } else if (cursor.accept("set", "local")) {
            return setting(cursor, named(statement, "SET LOCAL"));
        } else if (cursor.accept("set")) {
            throw new Refusal("SET outlasts the statement: write SET LOCAL");
        }
        throw new Refusal(
                "%s is not allowed: a proposal may hold queries, CREATE INDEX, DROP INDEX, CREATE STATISTICS, CREATE"
                        + " EXTENSION, SET LOCAL, steps on temporary tables, and CREATE OR REPLACE of a view or routine",
                kind(phrase));
    }

    Change.AddIndex addIndex(CreateIndex index) {
        if (index.unique()) {
            throw new Refusal("a unique index changes which writes succeed: leave out UNIQUE");
        } else if (index.only()) {
            throw new Refusal(
                    "ON ONLY leaves the partitions without an index: leave it out, as apply.sql goes partition by partition");
        } else if (index.tablespace() != null) {
            throw new Refusal("the copy has no tablespaces: leave out TABLESPACE, and add it to apply.sql");
        }
        IndexDefinition definition =
                withoutBuildOptions(index.on(table(index.table()).name()));
        return index.name() == null ? Change.AddIndex.of(definition) : new Change.AddIndex(index.name(), definition);
    }

    /** Like CONCURRENTLY, TimescaleDB's option says how to build the index, which is for apply.sql to decide. */
    private static IndexDefinition withoutBuildOptions(IndexDefinition index) {
        if (index.options() == null || !index.options().contains(IndexPart.PER_CHUNK)) {
            return index;
        }
        return index.withOptions(Strings.emptyToNull(Phrase.of(index.options()).split(",").stream()
                .map(Phrase::text)
                .filter(option -> !option.startsWith(IndexPart.PER_CHUNK))
                .collect(Collectors.joining(", "))));
    }

    /** A relation that stores rows. */
    Table table(Cursor.Reference name) {
        Table table = catalog.resolve(name.schema(), name.name())
                .orElseThrow(() -> new Refusal("table %s does not exist, or the workload does not reach it", name));
        if (table.kind() == Table.Kind.VIEW) {
            throw new Refusal("%s is a view: name a table that it reads", name);
        }
        return table;
    }

    Index index(Cursor.Reference name) {
        return catalog.resolveIndex(name.schema(), name.name())
                .orElseThrow(
                        () -> new Refusal("index %s does not exist, or the workload does not reach its table", name));
    }

    private Change dropIndex(Cursor cursor) {
        cursor.accept("concurrently");
        cursor.accept("if", "exists");
        Cursor.Reference name = cursor.reference();
        if (cursor.accept(",")) {
            throw new Refusal("each drop is judged by itself: write one DROP INDEX for each index");
        } else if (cursor.accept("cascade")) {
            throw new Refusal("CASCADE may drop more than the index: leave it out");
        }
        cursor.accept("restrict");
        cursor.expectEnd();
        return new Change.DropIndex(index(name));
    }

    private Change addStatistics(Cursor cursor) {
        cursor.accept("if", "not", "exists");
        Cursor.Reference given = cursor.rest().token(0).isAny("on", "(") ? null : cursor.reference();
        List<String> kinds = cursor.rest().has(0, "(") ? cursor.names() : List.of();
        cursor.expect("on");
        List<IndexDefinition.Key> keys = new ArrayList<>();
        do {
            keys.add(IndexDefinition.Key.ascending(CreateIndex.expression(cursor)));
        } while (cursor.accept(","));
        cursor.expect("from");
        Name table = table(cursor.reference()).name();
        cursor.expectEnd();
        List<String> expressions = keys.stream()
                .map(key -> key.column().isPresent() ? key.expression() : "(" + key.expression() + ")")
                .toList();
        List<String> columns =
                keys.stream().flatMap(key -> key.column().stream()).toList();
        Name name = given == null
                ? new Name(table.schema(), GeneratedName.of(table, columns, kinds + " " + expressions, "stat"))
                : new Name(Objects.requireNonNullElse(given.schema(), table.schema()), given.name());
        return new Change.AddStatistics(name, table, kinds, expressions);
    }

    private static Change addExtension(Cursor cursor) {
        cursor.accept("if", "not", "exists");
        String name = cursor.name();
        if (!cursor.rest().isEmpty()) {
            throw new Refusal(
                    "CREATE EXTENSION takes only a name here: leave out %s and what follows",
                    cursor.rest().token(0).text());
        }
        return new Change.AddExtension(name);
    }

    private static Change setting(Cursor cursor, String statement) {
        Cursor.Reference reference = cursor.reference();
        String name = Ascii.toLowerCase(reference.toString());
        PlannerSettings.requireAllowed(name);
        if (!cursor.accept("to")) {
            cursor.expect("=");
        }
        String sign = cursor.accept("-") ? "-" : "";
        Token value = cursor.take(1).token(0);
        if (!cursor.rest().isEmpty() || !(value.isName() || value.isLiteral())) {
            throw new Refusal("%s takes one value: put it in quotes, as in '64MB'", name);
        }
        return new Change.Setting(statement, name, sign + (value.isName() ? value.name() : value.value()));
    }

    private static String named(@Nullable String statement, @CompileTimeConstant final String what) {
        if (statement == null) {
            throw new Refusal(what + " needs a \"-- name:\" line above it, to say which statement it is for");
        }
        return statement;
    }

    private static String kind(Phrase phrase) {
        if (phrase.token(0).kind() != Token.Kind.WORD) {
            return "this text";
        }
        boolean twoWords = phrase.token(0).isAny("create", "alter", "drop")
                && phrase.token(1).kind() == Token.Kind.WORD;
        return Ascii.toUpperCase(
                phrase.token(0).text() + (twoWords ? " " + phrase.token(1).text() : ""));
    }
}
