package dev.sqlverdict.analysis;

import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.proposal.RefusalReason;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Page;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.bind.Binder;
import java.util.List;
import java.util.Optional;

/** Checks that a rewrite keeps a statement's writes and locks. It holds for every proposer and both engines. */
public final class RewritePolicy {
    /**
     * Why a rewrite may not stand for its original.
     *
     * @param differs whether the two are known to act differently; otherwise it just cannot be shown that they act alike
     */
    public record Objection(RefusalReason reason, boolean differs) {}

    private RewritePolicy() {}

    /** Even without an objection, the caller must still compare the {@link StatementSkeleton#parts} of the two. */
    public static Optional<Objection> objection(String originalSql, String rewriteSql, Catalog catalog) {
        SqlTree original = Binder.bind(originalSql, catalog);
        SqlTree rewrite = Binder.bind(rewriteSql, catalog);
        if (originalSql.strip().equals(rewriteSql.strip())) {
            return Optional.empty();
        } else if (!StatementKind.of(original).writesOrLocks()) {
            if (StatementKind.of(rewrite) == StatementKind.WRITE) {
                return differs(
                        "a rewrite of a query may not change data, and this one holds %s",
                        rewrite.root().all(Dml.class).stream()
                                .map(write -> write.verb().name())
                                .findFirst()
                                .orElse("a write"));
            }
            return StatementKind.locksRows(rewrite.root())
                    ? differs("a rewrite may not lock rows, as the original does not")
                    : Optional.empty();
        }
        List<String> problems = Expr.concat(original.problems(), rewrite.problems());
        if (!problems.isEmpty()
                || !(original.root() instanceof Query before && rewrite.root() instanceof Query after)) {
            return unproven(
                    "a statement that writes or locks rows can be rewritten only if both texts are fully understood: %s",
                    problems.isEmpty() ? "one is neither a query nor a write" : problems.get(0));
        } else if (!writes(before).equals(writes(after))) {
            return differs("a rewrite must write to the same tables with the same verbs");
        } else if (!locks(before).equals(locks(after))) {
            return differs(
                    "a rewrite must keep each locking clause, with its strength, its OF, and its NOWAIT or SKIP LOCKED");
        } else if (!new StatementSkeleton(before, catalog).matches(new StatementSkeleton(after, catalog))) {
            return unproven(
                    "a rewrite of a statement that writes or locks rows may change only the conditions on a single table"
                            + " and the subqueries that stand alone; other changes may alter what it writes or locks, or what it checks"
                            + " again after waiting for another session");
        }
        return Optional.empty();
    }

    private static List<List<Object>> writes(Query statement) {
        return Lists.transform(
                statement.all(Dml.class),
                write -> List.of(write.verb(), write.target().body()));
    }

    private static List<Page.Lock> locks(Query statement) {
        return statement.all(Select.class).stream()
                .flatMap(select -> StatementSkeleton.locks(select).stream())
                .toList();
    }

    private static Optional<Objection> differs(String template, String... parts) {
        return Optional.of(new Objection(new RefusalReason.Rule(template, List.of(parts)), true));
    }

    private static Optional<Objection> unproven(String template, String... parts) {
        return Optional.of(new Objection(new RefusalReason.Rule(template, List.of(parts)), false));
    }
}
