package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Select;
import java.util.Optional;
import java.util.stream.Stream;

/** A rule that reshapes one SELECT. It sees only those with inner and left joins, and with nothing volatile inside. */
interface SelectRule extends Rule {
    /** The ways to rewrite it, of which only the first is taken. */
    Stream<Step> rewrite(Select select, Context context);

    @Override
    default Optional<Step> apply(Node node, Context context) {
        return node instanceof Select select && select.hasOnlyInnerAndLeftJoins() && Functions.isRepeatable(select)
                ? rewrite(select, context).findFirst()
                : Optional.empty();
    }
}
