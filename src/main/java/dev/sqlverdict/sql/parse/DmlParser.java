package dev.sqlverdict.sql.parse;

import com.google.common.base.Ascii;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Page;
import dev.sqlverdict.sql.ast.TableName;
import java.util.ArrayList;
import java.util.List;

/** Parses INSERT, UPDATE, DELETE and MERGE, from the verb on. */
record DmlParser(TokenStream in, ExpressionParser expressions, QueryParser queries) {
    Dml write() {
        boolean replaces = in.accept("REPLACE");
        Dml.Verb verb = replaces
                ? Dml.Verb.INSERT
                : Dml.Verb.valueOf(Ascii.toUpperCase(in.next().text()));
        String onError = replaces ? "REPLACE" : in.accept("OR") ? Ascii.toUpperCase(in.name()) : "";
        in.require(verb == Dml.Verb.UPDATE || in.accept(verb == Dml.Verb.DELETE ? "FROM" : "INTO"));
        FromItem target = in.spanned(
                () -> verb == Dml.Verb.INSERT ? insertTarget() : queries.from().table());
        List<Dml.Action> actions = new ArrayList<>();
        if (verb != Dml.Verb.MERGE) {
            actions.add(in.spanned(() -> action(Dml.When.ALWAYS, List.of(), verb)));
        }
        List<FromItem> from = new ArrayList<>();
        if (in.accept(verb == Dml.Verb.UPDATE ? "FROM" : "USING")) {
            from.addAll(queries.from().entries());
            from.set(0, from.get(0).joined(FromItem.Join.COMMA, List.of()));
        }
        List<Expr> where = verb == Dml.Verb.MERGE ? expressions.conditionAfter("ON") : where();
        while (in.sees(verb == Dml.Verb.MERGE ? "WHEN" : "ON CONFLICT")) {
            actions.add(in.spanned(() -> verb == Dml.Verb.MERGE ? mergeAction() : conflictAction()));
        }
        List<Item> returning = in.accept("RETURNING") ? returning() : List.of();
        return new Dml(
                verb,
                onError,
                target,
                List.copyOf(from),
                where,
                List.copyOf(actions),
                returning,
                List.of(),
                queries.page(Page.ALL));
    }

    /** Parses a RETURNING list. One that renames OLD and NEW becomes opaque, with unknown columns. */
    private List<Item> returning() {
        int start = in.position();
        if (!in.accept("WITH")) {
            return queries.items();
        }
        in.next();
        queries.items();
        return List.of(new Item(in.opaqueFrom(start), "*", false));
    }

    private FromItem insertTarget() {
        TableName name = queries.from().tableName();
        return FromParser.aliased(name, in.accept("AS") ? in.name() : name.name(), List.of());
    }

    private List<Expr> where() {
        int start = in.position();
        if (in.accept("WHERE CURRENT OF")) {
            in.name();
            return List.of(in.opaqueFrom(start + 1));
        }
        return expressions.conditionAfter("WHERE");
    }

    private Dml.Action action(Dml.When when, List<Expr> condition, Dml.Verb verb) {
        return new Dml.Action(
                when,
                null,
                condition,
                verb,
                verb == Dml.Verb.UPDATE ? assignments() : List.of(),
                verb == Dml.Verb.INSERT ? in.spanned(this::newRows) : null);
    }

    private Dml.Action mergeAction() {
        String matched = in.acceptAny("WHEN MATCHED", "WHEN NOT MATCHED BY SOURCE", "WHEN NOT MATCHED");
        in.require(!matched.isEmpty());
        in.accept("BY TARGET");
        List<Expr> condition = expressions.conditionAfter("AND");
        in.expect("THEN");
        in.accept("DO");
        String verb = in.acceptAny("INSERT", "UPDATE", "DELETE", "NOTHING");
        in.require(!verb.isEmpty());
        return action(
                Dml.When.valueOf(matched.substring("WHEN ".length()).replace(' ', '_')),
                condition,
                Dml.Verb.valueOf(verb));
    }

    private Dml.Action conflictAction() {
        in.expect("ON CONFLICT");
        int start = in.position();
        while (!in.sees("DO NOTHING") && !in.sees("DO UPDATE")) {
            in.next();
        }
        Expr arbiter = start == in.position() ? null : in.opaqueFrom(start);
        if (in.accept("DO NOTHING")) {
            return new Dml.Action(Dml.When.ON_CONFLICT, arbiter, List.of(), Dml.Verb.NOTHING, List.of(), null);
        }
        in.expect("DO UPDATE");
        List<Dml.Assignment> assignments = assignments();
        return new Dml.Action(
                Dml.When.ON_CONFLICT, arbiter, expressions.conditionAfter("WHERE"), Dml.Verb.UPDATE, assignments, null);
    }

    private Dml.NewRows newRows() {
        List<Expr> columns = in.sees("(") && !queries.seesSubquery() ? columns() : List.of();
        String overriding = "";
        if (in.accept("OVERRIDING")) {
            overriding = Ascii.toUpperCase(in.name());
            in.expect("VALUE");
        }
        return new Dml.NewRows(columns, overriding, in.accept("DEFAULT VALUES") ? null : in.nested(queries::query));
    }

    private List<Dml.Assignment> assignments() {
        in.expect("SET");
        return in.list(() -> in.spanned(this::assignment));
    }

    private Dml.Assignment assignment() {
        boolean listed = in.sees("(");
        List<Expr> columns = listed ? columns() : List.of(column());
        in.require(in.accept("=") || in.accept("=="));
        Expr value = expressions.expression();
        // A list of one column takes a row of one value.
        boolean unwraps = listed
                && columns.size() == 1
                && value instanceof Call call
                && call.is("row")
                && call.arguments().size() == 1;
        return new Dml.Assignment(columns, unwraps ? ((Call) value).arguments().get(0) : value);
    }

    private List<Expr> columns() {
        return in.inParentheses(() -> in.list(this::column));
    }

    private Expr column() {
        int start = in.position();
        String name = in.name();
        while (in.accept(".") || in.sees("[")) {
            in.next();
        }
        return in.position() > start + 1
                ? in.opaqueFrom(start)
                : in.spanning(start, new ColumnName(List.of(), name, Quoting.identifier(name)));
    }
}
