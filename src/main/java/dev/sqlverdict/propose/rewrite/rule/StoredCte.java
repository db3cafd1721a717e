package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Page;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.With;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A CTE that the server materializes, although computing it in another way would give the same rows.
 *
 * @param filters for each reader, its conditions that could go into the CTE, written over the CTE's own relation
 */
record StoredCte(With.Cte cte, List<List<Expr>> filters) {
    static Optional<StoredCte> of(Node node, RuleContext context) {
        if (!(node instanceof With.Cte cte)
                || cte.storage() == With.Storage.NOT_MATERIALIZED
                || !Functions.isRepeatable(cte)
                || !cte.query().all(Page.class).stream().noneMatch(Page::hasLimitOrOffset)) {
            return Optional.empty();
        }
        List<FromItem> readers = cte.readers(context.root());
        List<List<Expr>> filters = context.root().all(Select.class).stream()
                .flatMap(select ->
                        select.from().stream().filter(readers::contains).map(reader -> filters(cte, select, reader)))
                .toList();
        return readers.size() > 1 || (readers.size() == 1 && cte.storage() == With.Storage.MATERIALIZED)
                ? Optional.of(new StoredCte(cte, filters))
                : Optional.empty();
    }

    private static List<Expr> filters(With.Cte cte, Select select, FromItem reader) {
        List<Expr> conditions = !select.hasOnlyInnerAndLeftJoins() ? List.of() : select.conditionsFor(reader);
        return conditions.stream()
                .filter(condition -> condition.readsOnly(reader.relation()) && PredicatePushdown.isSimple(condition))
                .map(Mapper.redirecting(Map.of(reader.relation(), cte.relation()))::on)
                .filter(condition -> PredicatePushdown.into(cte.query(), cte.relation(), condition)
                        .isPresent())
                .toList();
    }
}
