package dev.sqlverdict.sql.parse;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Select;
import java.util.List;

/** Prints an INSERT, UPDATE, DELETE or MERGE, given the names of its own level. */
record DmlPrinter(Dml write, RelationAliases naming) {
    String print() {
        ExpressionPrinter expressions = new ExpressionPrinter(naming);
        boolean merges = write.verb() == Dml.Verb.MERGE;
        expressions.requirePostgres(merges, "MERGE");
        FromPrinter from = new FromPrinter(write.from(), naming);
        String head = PrintLayout.words(
                write.verb().name(),
                write.onError().isEmpty() ? "" : "OR " + write.onError(),
                write.verb() == Dml.Verb.UPDATE ? "" : write.verb() == Dml.Verb.DELETE ? "FROM" : "INTO",
                from.table(write.target(), "AS"));
        String actions = write.actions().stream()
                .map(action -> action(action, expressions))
                .collect(joining(PrintLayout.BREAK));
        Select results = Select.of(
                write.returning(),
                naming.dialect() == Dialect.SQLITE ? List.of(write.target()) : write.entries(),
                List.of());
        return PrintLayout.lines(
                merges ? head : PrintLayout.words(head, actions),
                from.print(write.verb() == Dml.Verb.UPDATE ? "FROM" : "USING"),
                expressions.clause(merges ? "ON" : "WHERE", write.where()),
                merges ? actions : "",
                write.returning().isEmpty()
                        ? ""
                        : "RETURNING " + PrintLayout.list(new SelectPrinter(results, naming).items()),
                SqlPrinter.page(write.page(), expressions, expressions::print));
    }

    private String action(Dml.Action action, ExpressionPrinter expressions) {
        String details = action.inserted() != null
                ? newRows(action.inserted())
                : action.assignments().isEmpty()
                        ? ""
                        : "SET "
                                + PrintLayout.list(Lists.transform(
                                        action.assignments(), assignment -> assignment(assignment, expressions)));
        return switch (action.when()) {
            case ALWAYS -> details;
            case ON_CONFLICT ->
                PrintLayout.words(
                        "ON CONFLICT",
                        action.arbiter() == null ? "" : expressions.print(action.arbiter()),
                        "DO " + action.verb(),
                        details,
                        expressions.clause("WHERE", action.condition()));
            default ->
                PrintLayout.words(
                        "WHEN",
                        action.when().name().replace('_', ' '),
                        expressions.clause("AND", action.condition()),
                        action.verb() == Dml.Verb.NOTHING ? "THEN DO" : "THEN",
                        action.verb().name(),
                        details);
        };
    }

    private String assignment(Dml.Assignment assignment, ExpressionPrinter expressions) {
        String columns = columns(assignment.columns());

        return (assignment.columns().size() > 1 ? "(" + columns + ")" : columns) + " = "
                + expressions.print(assignment.value());
    }

    private String newRows(Dml.NewRows inserted) {
        RelationAliases seen = write.verb() == Dml.Verb.MERGE ? naming : naming.hidden();
        return PrintLayout.words(
                inserted.columns().isEmpty() ? "" : "(" + columns(inserted.columns()) + ")",
                inserted.overriding().isEmpty() ? "" : "OVERRIDING " + inserted.overriding() + " VALUE",
                inserted.rows() == null ? "DEFAULT VALUES" : SqlPrinter.query(inserted.rows(), seen));
    }

    private String columns(List<Expr> columns) {
        ExpressionPrinter bare = new ExpressionPrinter(
                RelationAliases.top(naming.dialect(), write.target().relation()));
        // An opaque one is an element or field of a column.
        return PrintLayout.list(Lists.transform(
                columns, column -> column instanceof Expr.Opaque part ? part.sql() : bare.print(column)));
    }
}
