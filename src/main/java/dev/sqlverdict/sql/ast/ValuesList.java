package dev.sqlverdict.sql.ast;

import dev.sqlverdict.sql.ast.Expr.Row;
import java.util.List;
import java.util.stream.IntStream;

/** VALUES. Its columns are called column1, column2 and so on. */
public record ValuesList(List<Row> rows, Page page) implements Query {
    @Override
    public List<Field> fields() {
        return names().stream().map(Field::unknown).toList();
    }

    @Override
    public List<String> names() {
        return IntStream.rangeClosed(1, rows.get(0).values().size())
                .mapToObj(number -> "column" + number)
                .toList();
    }

    @Override
    public Query withPage(Page other) {
        return new ValuesList(rows, other);
    }

    @Override
    public Query named(List<String> names) {
        FromItem entry = FromItem.of("listed", this);
        return names.isEmpty()
                ? this
                : Select.of(Item.of(entry.relation().columns()), List.of(entry), List.of())
                        .named(names);
    }

    @Override
    public Node map(Mapper mapper) {
        return new ValuesList(mapper.on(rows), mapper.on(page));
    }
}
