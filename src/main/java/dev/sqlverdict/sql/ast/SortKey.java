package dev.sqlverdict.sql.ast;

/** An expression to sort by, with {@code DESC} and {@code NULLS FIRST} or the like as its direction. */
public record SortKey(Expr expr, String direction) implements Node {
    public boolean isDescending() {
        return direction.startsWith("DESC") || direction.startsWith("USING >");
    }

    @Override
    public Node map(Mapper mapper) {
        return new SortKey(mapper.on(expr), direction);
    }
}
