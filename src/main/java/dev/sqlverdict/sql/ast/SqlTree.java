package dev.sqlverdict.sql.ast;

import dev.sqlverdict.sql.Dialect;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A text with its tree. Places in the text are kept beside the nodes, so they do not count when nodes are compared. They are known for
 * the very nodes that the parser or binder made from a piece of the text, and not for copies that a {@link Mapper} makes.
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

    /** The node as it was written. */
    public Optional<String> text(Node node) {
        return span(node).map(span -> sql.substring(span.start(), span.end()));
    }

    /** The root, if it is a query or a write. */
    public Optional<Query> query() {
        return root instanceof Query query ? Optional.of(query) : Optional.empty();
    }
}
