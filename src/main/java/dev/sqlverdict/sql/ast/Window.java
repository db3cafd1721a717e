package dev.sqlverdict.sql.ast;

import java.util.List;

/** The window after OVER. The frame is SQL text as written, or empty. */
public record Window(List<Expr> partition, List<SortKey> order, String frame) implements Node {
    @Override
    public Node map(Mapper mapper) {
        return new Window(mapper.on(partition), mapper.on(order), frame);
    }
}
