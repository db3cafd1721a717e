package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.sql.ast.Page;
import dev.sqlverdict.sql.ast.Select;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Stops numbering rows after the last one that is kept.
 *
 * <pre>
 * FROM (SELECT id, row_number() OVER (ORDER BY total DESC) AS rn FROM orders) r WHERE rn <= 3
 * FROM (SELECT id, row_number() OVER (ORDER BY total DESC) AS rn FROM orders ORDER BY total DESC LIMIT 3) r WHERE rn <= 3
 * </pre>
 */
final class LimitRanking implements SelectRule {
    @Override
    public Stream<Step> rewrite(Select select, Context context) {
        // With a second window, the rows would be sorted again, and ties could fall otherwise than they were numbered.
        return select.from().stream()
                .flatMap(entry -> entry.body() instanceof Select inner
                                && Set.copyOf(inner.windows()).size() == 1
                        ? Ranking.of(select, entry, inner)
                                .filter(ranking -> ranking.window().partition().isEmpty()
                                        && !ranking.window().order().isEmpty())
                                .map(ranking ->
                                        inner.withPage(new Page(ranking.window().order(), ranking.count(), null)))
                                .map(limited -> new Step(
                                        select.replace(entry.relation(), entry.withBody(limited)),
                                        "LIMIT stops after the rows that are kept"))
                        : Stream.empty());
    }
}
