package dev.sqlverdict.generate;

import dev.sqlverdict.analysis.References;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A condition that generated rows should satisfy. It only aims them, so it may approximate the SQL. */
public sealed interface RowCondition {
    static RowCondition always() {
        return new All(List.of());
    }

    record All(List<RowCondition> parts) implements RowCondition {}

    record Any(List<RowCondition> parts) implements RowCondition {}

    record Not(RowCondition part) implements RowCondition {}

    /** A condition that matters whether it holds or not, such as that of a CASE or an outer join. */
    record Either(RowCondition part) implements RowCondition {}

    sealed interface Leaf extends RowCondition {
        List<SlotColumn> cells();

        default List<TableColumn> fields() {
            return cells().stream().map(SlotColumn::field).toList();
        }
    }

    record Equal(SlotColumn left, SlotColumn right) implements Leaf {
        @Override
        public List<SlotColumn> cells() {
            return List.of(left, right);
        }
    }

    /**
     * Any other expression, which the database evaluates. It names each cell by its {@link #variable}.
     *
     * @param sql the tree as text
     */
    record Predicate(Expr tree, String sql, List<SlotColumn> cells) implements Leaf {
        /** The name of the column that stands for the cell at this position. */
        public static String variable(int position) {
            return "#" + position;
        }

        /** Builds a predicate from an expression and the cells that its column names stand for. */
        public static Predicate of(Expr expr, Function<String, Optional<SlotColumn>> cellOf, Dialect dialect) {
            List<SlotColumn> cells = new ArrayList<>();
            Map<String, String> variables = new HashMap<>();
            References.columnNames(expr)
                    .forEach(name -> cellOf.apply(name).ifPresent(cell -> {
                        variables.put(name, variable(cells.size()));
                        cells.add(cell);
                    }));
            Expr tree = TableExpressions.renamed(expr, variables);
            return new Predicate(tree, TableExpressions.print(tree, dialect), List.copyOf(cells));
        }

        List<SlotColumn> cellsIn(Expr part) {
            Set<String> names = References.columnNames(part);
            return IntStream.range(0, cells.size())
                    .filter(position -> names.contains(variable(position)))
                    .mapToObj(cells::get)
                    .toList();
        }

        /** Predicates are often looked up, and the text is much quicker to compare than the tree. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Predicate predicate && sql.equals(predicate.sql) && cells.equals(predicate.cells);
        }

        @Override
        public int hashCode() {
            return Objects.hash(sql, cells);
        }
    }

    default Stream<Leaf> leaves() {
        if (this instanceof All all) {
            return all.parts().stream().flatMap(RowCondition::leaves);
        } else if (this instanceof Any any) {
            return any.parts().stream().flatMap(RowCondition::leaves);
        } else if (this instanceof Not not) {
            return not.part().leaves();
        }
        return this instanceof Either either ? either.part().leaves() : Stream.of((Leaf) this);
    }
}
