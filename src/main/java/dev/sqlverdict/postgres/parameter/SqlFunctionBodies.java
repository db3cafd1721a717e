package dev.sqlverdict.postgres.parameter;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.sqlverdict.analysis.PlaceholderUse;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.bind.Binder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Inlines the SQL functions that are called with placeholders, to show what those are compared with. */
final class SqlFunctionBodies {
    private record Definition(String body, List<String> parameters, List<String> results) {}

    private final Session session;
    private final Catalog catalog;

    /** Caches the definitions by their lookup query, which a long list of calls would repeat. */
    private final Map<String, List<Definition>> definitions = new HashMap<>();

    SqlFunctionBodies(Session session, Catalog catalog) {
        this.session = session;
        this.catalog = catalog;
    }

    Node expanded(Node bound) {
        return Mapper.deep(this::inlined).on(bound);
    }

    private @Nullable Node inlined(Node node) {
        if (node instanceof FromItem.TableFunction function && function.call() instanceof Expr.Call call) {
            return body(call).orElse(null);
        }
        // Outside FROM, only a body that is one expression over the caller's columns can stand for the call.
        return node instanceof Expr.Call call
                        && body(call).orElse(null) instanceof Select select
                        && select.from().isEmpty()
                        && select.items().size() == 1
                        && !call.inputs().isEmpty()
                ? select.exprs().get(0)
                : null;
    }

    private Optional<Query> body(Expr.Call call) {
        if (PlaceholderUse.placeholdersIn(call).isEmpty()) {
            return Optional.empty();
        }
        String lookup = Resource.text(SqlFunctionBodies.class, "function.sql")
                .formatted(
                        Quoting.literal(call.simpleName()),
                        Quoting.literal(Strings.nullToEmpty(call.schema())),
                        call.arguments().size());
        return definitions.computeIfAbsent(lookup, this::read).stream()
                .findFirst()
                .flatMap(function -> Binder.bind(function.body(), catalog)
                        .query()
                        .map(query -> arguments(call, function.parameters()).on(query.named(function.results()))));
    }

    private List<Definition> read(String lookup) {
        return session.query(
                lookup,
                row -> new Definition(
                        row.getString("body"), Session.strings(row, "parameters"), Session.strings(row, "results")));
    }

    /** Replaces each parameter, which the body gives by number or by name. */
    private static Mapper arguments(Expr.Call call, List<String> names) {
        Map<String, Expr> arguments = new HashMap<>();
        for (int index = 0; index < call.arguments().size(); index++) {
            arguments.put("$" + (index + 1), call.arguments().get(index));
            arguments.put(Iterables.get(names, index, ""), call.arguments().get(index));
        }
        return Mapper.deep(node -> node instanceof Constant parameter && parameter.isPlaceholder()
                ? arguments.getOrDefault(parameter.sql(), Constant.NULL)
                : node instanceof ColumnName name ? arguments.get(name.name()) : null);
    }
}
