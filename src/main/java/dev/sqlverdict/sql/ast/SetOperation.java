package dev.sqlverdict.sql.ast;

import com.google.common.collect.Streams;
import java.util.List;

/** Two queries under {@code UNION}, {@code INTERSECT} or {@code EXCEPT}. */
public record SetOperation(Query left, Kind operator, boolean keepsDuplicates, Query right, Page page)
        implements Query {
    public enum Kind {
        UNION,
        INTERSECT,
        EXCEPT
    }

    public static Query unionAll(List<? extends Query> branches) {
        return branches.stream()
                .map(Query.class::cast)
                .reduce((left, right) -> new SetOperation(left, Kind.UNION, true, right, Page.ALL))
                .orElseThrow();
    }

    @Override
    public List<Field> fields() {
        return Streams.zip(
                        left.fields().stream(),
                        right.fields().stream(),
                        (first, second) -> new Field(
                                first.name(),
                                first.type().equals(second.type()) ? first.type() : Types.UNKNOWN,
                                first.nullable() || second.nullable()))
                .toList();
    }

    @Override
    public List<String> names() {
        return left.names();
    }

    @Override
    public Query withPage(Page other) {
        return new SetOperation(left, operator, keepsDuplicates, right, other);
    }

    @Override
    public Query named(List<String> names) {
        return withBranches(left.named(names), right);
    }

    public SetOperation withBranches(Query first, Query second) {
        return new SetOperation(first, operator, keepsDuplicates, second, page);
    }

    @Override
    public Node map(Mapper mapper) {
        return new SetOperation(mapper.on(left), operator, keepsDuplicates, mapper.on(right), mapper.on(page));
    }
}
