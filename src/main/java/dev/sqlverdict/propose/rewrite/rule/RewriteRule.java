package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.sql.ast.Node;
import java.util.Optional;

/** Replaces a part of a query by one that gives the same result on any data that satisfies the constraints. */
public interface RewriteRule {
    /** Returns nothing unless the rule applies at this very node. Repeated application must come to an end. */
    Optional<RuleApplication> apply(Node node, RuleContext context);
}
