package dev.sqlverdict.sqlite.ddl;

import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.SqlWords;
import dev.sqlverdict.sql.ast.CreateHeader;
import dev.sqlverdict.sql.parse.SqlParser;
import dev.sqlverdict.sqlite.catalog.Affinity;
import dev.sqlverdict.sqlite.catalog.ObjectNames;
import dev.sqlverdict.sqlite.catalog.SchemaStatements;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import dev.sqlverdict.sqlite.run.SqliteRunner;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads a new query for an existing view. The view keeps its CREATE header, with any list of columns. */
record ViewReader(SqliteConnection database, SchemaStatements schema) {
    Change.ReplaceView read(CreateHeader header) {
        Name name = ObjectNames.of(header.name().name());
        boolean inMain =
                header.name().schema() == null || "main".equals(header.name().schema());
        SchemaStatements.Entry view = schema.find("view", name)
                .filter(found -> inMain)
                .orElseThrow(() -> new Refusal(
                        "view %s does not exist, and only one that does can be replaced",
                        header.name().sql()));
        String body = header.bodyText();
        if (body.isEmpty()) {
            throw new Refusal("syntax error: a view needs AS and a query");
        }
        CreateHeader original =
                SqlParser.createHeader(view.sql(), Dialect.SQLITE).orElseThrow();
        return new Change.ReplaceView(
                name,
                new Change.Definition(view.sql(), original.bodyText()),
                new Change.Definition(view.sql().substring(0, original.body().start()) + body, body),
                entrances(view),
                true);
    }

    /** Refuses a change in a column's affinity or collation, which would change how conditions on it compare. */
    void check(Change.ReplaceView view) {
        if (database.number(
                        "SELECT count(*) FROM sqlite_schema WHERE type = 'trigger' AND lower(tbl_name) = ?",
                        view.name().name())
                > 0) {
            throw new Refusal("%s has triggers, which replacing it would drop", view.name());
        }
        List<String> before = comparisons(view.name());
        List<String> after = database.rolledBack(() -> {
            SqliteRunner.replacementStatements(view.name(), view.proposed()).forEach(database::execute);
            return comparisons(view.name());
        });
        if (!after.equals(before)) {
            throw new Refusal("%s must keep its columns, with the affinity and the collation of each", view.name());
        }
    }

    /** Describes how each column compares. No pragma gives a view's collations, so a UNION probes them. */
    private List<String> comparisons(Name view) {
        return database.query(
                "SELECT name, type FROM pragma_table_info(?)",
                row -> Affinity.declared(row.getString(2)).base()
                        + database.texts(
                                "SELECT (c = 'A') || (c = 'a ') FROM (SELECT %s AS c FROM %s WHERE false UNION ALL SELECT 'a' LIMIT 1)"
                                        .formatted(Quoting.identifier(row.getString(1)), view.sql())),
                view.name());
    }

    /** Returns the names of the view and of every view or table whose definition or trigger leads to it. */
    private Set<String> entrances(SchemaStatements.Entry view) {
        Set<String> names = new HashSet<>(List.of(view.name(), Dialect.SQLITE.storedName(view.name())));
        for (int known = 0; known < names.size(); ) {
            known = names.size();
            database.forEach("SELECT tbl_name, sql FROM sqlite_schema WHERE type IN ('view', 'trigger')", row -> {
                if (!Collections.disjoint(
                        SqlWords.of(row.getString(2), Dialect.SQLITE).sequence(), names)) {
                    Collections.addAll(names, row.getString(1), Dialect.SQLITE.storedName(row.getString(1)));
                }
            });
        }
        return names;
    }
}
