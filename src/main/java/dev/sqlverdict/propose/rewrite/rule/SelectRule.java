package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Select;
import java.util.Optional;
import java.util.stream.Stream;

/** Reshapes one SELECT. It is given only those with inner and left joins, and with nothing volatile inside. */
interface SelectRule extends Rule {
    /** Returns the ways to rewrite the SELECT. Only the first is used. */
    Stream<Step> rewrite(Select select, Context context);

    @Override
    default Optional<Step> apply(Node node, Context context) {
        return node instanceof Select select && select.hasOnlyInnerAndLeftJoins() && Functions.isRepeatable(select)
                ? rewrite(select, context).findFirst()
                : Optional.empty();
    }
}
