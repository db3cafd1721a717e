package dev.sqlverdict.sql.routine;

import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.SqlTree;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a routine or script. An expression counts as a SELECT.
 *
 * @param offset what to add to a place in the tree's text to find it in the whole code; null if the part stands within a string
 * @param variables those that take its result
 * @param isTest whether it is a condition of the control flow, such as that of an IF
 */
public record CodePart(SqlTree tree, @Nullable Integer offset, List<String> variables, boolean isTest) {
    public boolean isInString() {
        return offset == null;
    }

    /** Where a node of its tree stands in the whole code. */
    public Optional<SqlTree.Span> span(Node node) {
        return Optional.ofNullable(offset)
                .flatMap(shift ->
                        tree.span(node).map(span -> new SqlTree.Span(span.start() + shift, span.end() + shift)));
    }
}
