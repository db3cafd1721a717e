package dev.sqlverdict.sqlite.ddl;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.sqlverdict.analysis.RewritePolicy;
import dev.sqlverdict.analysis.StatementKind;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.CreateIndex;
import dev.sqlverdict.catalog.Index;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.Guard;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Grounds;
import dev.sqlverdict.sql.Cursor;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sqlite.catalog.IndexText;
import dev.sqlverdict.sqlite.catalog.ObjectNames;
import dev.sqlverdict.sqlite.catalog.OlderVersions;
import dev.sqlverdict.sqlite.catalog.Schema;
import dev.sqlverdict.sqlite.connect.Database;
import dev.sqlverdict.sqlite.run.CallText;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Allows queries, CREATE INDEX, DROP INDEX, ANALYZE and other queries for views, and so no ATTACH, PRAGMA or extension. Make it before anything is built. */
public final class SqliteGuard implements Guard {
    /** Functions that reach outside the database, or change how it is searched. */
    private static final Set<String> FORBIDDEN = Set.of("load_extension", "fts3_tokenizer", "optimize", "sqlite_log");

    private final Database database;
    private final Catalog catalog;
    private final Set<Name> taken;
    private final ViewReader views;
    private final Schema schema;
    private final Set<String> rewrites = new HashSet<>();

    public SqliteGuard(Database database, Schema schema, Catalog catalog) {
        this.database = database;
        this.catalog = catalog;
        this.schema = schema;
        views = new ViewReader(database, schema);
        taken = Set.copyOf(database.query("SELECT name FROM sqlite_schema", row -> ObjectNames.of(row.getString(1))));
    }

    @Override
    public Change read(String sql, @Nullable String statement) {
        Change change = Refusal.onFailure(
                () -> change(CharMatcher.whitespace().or(CharMatcher.is(';')).trimTrailingFrom(sql), statement));
        check(change);
        return change;
    }

    @Override
    public void check(Change change) {
        Refusal.onFailure(() -> {
            Phrase text = single(change.sql());
            if (change instanceof Change.AddIndex index) {
                checkIndex(index);
            } else if (change instanceof Change.DropIndex drop) {
                checkDrop(drop.index());
            } else if (change instanceof Change.Analyze analyze) {
                table(new Cursor.Reference(
                        analyze.table().schema(), analyze.table().name()));
            } else if (change instanceof Change.ReplaceView view
                    && StatementKind.of(single(view.proposed().body()).text(), Dialect.SQLITE) == StatementKind.QUERY
                    && view.equals(views.read(view.sql()))) {
                checkNames(view.proposed().body());
                checkVersion(view.proposed().body(), view.original().body());
                views.check(view);
            } else if (change instanceof Change.Rewrite
                    && CallText.obstacle(change.sql()).isEmpty()) {
                checkNames(change.sql());
            } else {
                throw notAllowed(text);
            }
            return change;
        });
    }

    @Override
    public void checkReplacement(String original, Change.Rewrite rewrite) {
        RewritePolicy.objection(original, rewrite.sql(), catalog).ifPresent(objection -> {
            throw new Refusal(objection.reason());
        });
        Refusal.onFailure(() -> {
            checkVersion(rewrite.sql(), original);
            return rewrite;
        });
        if (!original.equals(rewrite.sql())) {
            rewrites.add(rewrite.sql());
        }
    }

    /** Whether it has let this text stand for another. */
    public boolean isRewrite(String sql) {
        return rewrites.contains(sql);
    }

    private Change change(String sql, @Nullable String statement) {
        Phrase text = single(sql);
        Cursor cursor = new Cursor(text);
        if (CallText.obstacle(sql).isEmpty()) {
            if (statement == null) {
                throw new Refusal("a query needs a \"-- name:\" line above it, to say which statement it is for");
            }
            return new Change.Rewrite(statement, Placeholders.numbered(sql), "", List.of());
        } else if (text.has(0, "create", "index") || text.has(0, "create", "unique")) {
            return addIndex(IndexText.parse(sql));
        } else if (text.has(0, "create", "view") || text.has(0, "create", "or", "replace", "view")) {
            return views.read(sql);
        } else if (cursor.accept("drop", "index")) {
            cursor.accept("if", "exists");
            Cursor.Reference name = cursor.reference();
            cursor.expectEnd();
            return new Change.DropIndex(index(name));
        } else if (cursor.accept("analyze")) {
            if (cursor.rest().isEmpty()) {
                throw new Refusal(
                        "each table's statistics are judged by themselves: write ANALYZE with a table's name");
            }
            Name table = table(cursor.reference()).name();
            cursor.expectEnd();
            return new Change.Analyze(table);
        }
        throw notAllowed(text);
    }

    private Change.AddIndex addIndex(CreateIndex index) {
        if (index.unique()) {
            throw new Refusal("a unique index changes which writes succeed: leave out UNIQUE");
        }
        IndexDefinition definition = index.on(table(index.table()).name());
        return index.name() == null ? Change.AddIndex.of(definition) : new Change.AddIndex(index.name(), definition);
    }

    /** What counts is the statement that a change's texts make together. */
    private void checkIndex(Change.AddIndex given) {
        IndexDefinition index = addIndex(IndexText.parse(given.sql())).definition();
        Table table = catalog.table(index.table()).orElseThrow();
        if (taken.contains(ObjectNames.of(given.name()))) {
            throw new Refusal("the name %s is taken: choose another, or leave it out", given.qualifiedName());
        } else if (!index.method().equals(IndexDefinition.BTREE)
                || !index.include().isEmpty()
                || index.options() != null) {
            throw new Refusal("SQLite has no USING, INCLUDE or WITH in an index: make each column a key");
        }
        // SQLite would take an unknown name in double quotes for a string.
        index.keys().stream()
                .flatMap(key -> key.column().stream())
                .filter(column -> table.column(column).isEmpty())
                .forEach(column -> {
                    throw new Refusal("%s has no column %s", table.name(), Quoting.identifier(column));
                });
        checkNames(new Change.AddIndex("sqlverdict_checked", index).sql());
        checkOlderPlanners(index, table);
    }

    /** An index whose first key has one value in all rows is taken only if it covers the statement. */
    private void checkOlderPlanners(IndexDefinition index, Table table) {
        IndexDefinition.Key first = index.keys().get(0);
        List<Column> fetched = OlderVersions.columnsFetched(index, table);
        if (first.column().isEmpty() && !fetched.isEmpty() && hasOneValue(first, table)) {
            throw new Refusal(
                    "the index's first key has one value in all rows, so SQLite before 3.41 would not use it: add %s as further keys",
                    Quoting.identifiers(Lists.transform(fetched, Column::name)));
        }
    }

    private boolean hasOneValue(IndexDefinition.Key key, Table table) {
        try {
            return database.texts("SELECT DISTINCT quote((" + key.expression() + ")) FROM "
                                    + table.name().sql() + " LIMIT 2")
                            .size()
                    == 1;
        } catch (StatementFailure leftForTheBuild) {
            return false;
        }
    }

    /** The text may use what the oldest supported version has, and what the schema or the user's own SQL shows the application to have. */
    private void checkVersion(String sql, String usersOwn) {
        OlderVersions.newestIn(sql)
                .filter(feature -> Stream.concat(
                                Stream.of(usersOwn), schema.entries().stream().map(Schema.Entry::sql))
                        .flatMap(text -> OlderVersions.newestIn(text).stream())
                        .noneMatch(shown -> shown.minor() >= feature.minor()))
                .ifPresent(feature -> {
                    throw new Refusal(new Grounds.Rule(
                            feature.name() + " needs SQLite 3." + feature.minor()
                                    + ", and nothing shows that the application has it: write it as an older version can run it",
                            List.of()));
                });
    }

    private void checkDrop(Index given) {
        Index index =
                index(new Cursor.Reference(given.name().schema(), given.name().name()));
        if (index.unique()) {
            throw new Refusal("%s is unique, so dropping it changes which writes succeed", index.name());
        } else if (!index.equals(given)) {
            throw new Refusal("the catalog has another definition for %s", index.name());
        }
    }

    /** Compiles the text without running it. Any other error is left for its run to show. */
    private void checkNames(String sql) {
        for (Phrase level : single(sql).levels()) {
            for (int index = 0; index < level.size(); index++) {
                String name = ObjectNames.word(level.token(index));
                boolean call = level.has(index + 1, "(");
                boolean read = call || level.token(index - 1).isAny("from", "join", "in", ",", ".", "(");
                if ((call && FORBIDDEN.contains(name)) || (read && name.startsWith("pragma_"))) {
                    throw new Refusal("%s is not allowed in a proposal", name);
                }
            }
        }
        try {
            database.prepared(sql, statement -> true);
        } catch (StatementFailure failure) {
            if (failure.getMessage().startsWith("no such ")) {
                throw failure;
            }
        }
    }

    private Table table(Cursor.Reference name) {
        Table table = catalog.resolve(name.schema(), name.name())
                .orElseThrow(() -> new Refusal("table %s does not exist", name));
        if (table.kind() == Table.Kind.VIEW) {
            throw new Refusal("%s is a view: name a table that it reads", name);
        }
        return table;
    }

    private Index index(Cursor.Reference name) {
        return catalog.resolveIndex(name.schema(), name.name())
                .orElseThrow(() -> new Refusal("index %s does not exist", name));
    }

    private static Phrase single(String sql) {
        Phrase text = Phrase.of(Dialect.SQLITE.standard(sql));
        if (sql.indexOf('\0') >= 0 || text.levels().stream().anyMatch(level -> level.contains(";"))) {
            throw new Refusal("a change is one statement, without a semicolon or a NUL character in it");
        }
        return text;
    }

    private static Refusal notAllowed(Phrase text) {
        return new Refusal(
                "%s is not allowed: a proposal for SQLite may hold queries, CREATE INDEX, DROP INDEX, ANALYZE and CREATE OR REPLACE VIEW",
                Ascii.toUpperCase(text.slice(0, text.token(0).isAny("create", "alter", "drop") ? 2 : 1)
                        .text()));
    }
}
