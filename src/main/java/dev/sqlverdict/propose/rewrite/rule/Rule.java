package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.sql.ast.Node;
import java.util.Optional;

/** Replaces one part of a query by another that gives the same result on every database that keeps its constraints. */
public interface Rule {
    /** Empty unless the rule applies at this very node. Applying it again and again must come to an end. */
    Optional<Step> apply(Node node, Context context);
}
