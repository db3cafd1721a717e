package dev.sqlverdict.sql.ast;

import dev.sqlverdict.sql.Dialect;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A SQL text with its tree. The nodes' positions in the text are kept apart from the nodes, so they do not affect
 * equality. Only nodes that the parser or binder made have a position; copies from a {@link Mapper} do not.
 *
 * @param root a {@link Query}, a {@link Command}, or an {@link Expr}, which is {@link Opaque} for an unknown statement
 * @param spans by the identity of each node
 * @param problems what the binder could not resolve or represent exactly. A tree with any is good for analysis, but not for rewriting
 */
public record SqlTree(String sql, Dialect dialect, Node root, Map<Node, Span> spans, List<String> problems) {
    /** Offsets in the text. The span of an expression leaves out any parentheses around all of it. */
    public record Span(int start, int end) {}

    public Optional<Span> span(Node node) {
        return Optional.ofNullable(spans.get(node));
    }

    /** Returns the node's text as it was written. */
    public Optional<String> text(Node node) {
        return span(node).map(span -> sql.substring(span.start(), span.end()));
    }

    /** Returns the root if it is a query or a write. */
    public Optional<Query> query() {
        return root instanceof Query query ? Optional.of(query) : Optional.empty();
    }
}
