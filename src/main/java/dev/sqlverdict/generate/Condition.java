package dev.sqlverdict.generate;

import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What rows are meant to satisfy. It only aims them, so it may approximate the SQL that it was read from. */
public sealed interface Condition {
    static Condition always() {
        return new All(List.of());
    }

    record All(List<Condition> parts) implements Condition {}

    record Any(List<Condition> parts) implements Condition {}

    record Not(Condition part) implements Condition {}

    /** Matters to the result whether it holds or not, as that of a CASE or an outer join does. */
    record Either(Condition part) implements Condition {}

    sealed interface Leaf extends Condition {
        List<Cell> cells();

        default List<Field> fields() {
            return cells().stream().map(Cell::field).toList();
        }
    }

    record Equal(Cell left, Cell right) implements Leaf {
        @Override
        public List<Cell> cells() {
            return List.of(left, right);
        }
    }

    /** Any other expression, which the database evaluates. Its SQL names each cell by its {@link #variable}. */
    record Predicate(String sql, List<Cell> cells) implements Leaf {
        public static String variable(int position) {
            return Quoting.identifier("#" + position);
        }

        public static boolean isVariable(Token token) {
            return token.kind() == Token.Kind.QUOTED_NAME && token.name().startsWith("#");
        }

        /** The cell that a token of its SQL stands for. */
        Optional<Cell> cell(Token token) {
            return IntStream.range(0, cells.size())
                    .filter(position -> token.text().equals(variable(position)))
                    .mapToObj(cells::get)
                    .findFirst();
        }

        /** From SQL in which the function tells which tokens stand for a cell. */
        public static Predicate of(String sql, Function<Token, Optional<Cell>> cellOf) {
            List<Cell> cells = new ArrayList<>();
            String renamed = Lexer.replace(
                    sql,
                    token -> cellOf.apply(token)
                            .map(cell -> {
                                if (!cells.contains(cell)) {
                                    cells.add(cell);
                                }
                                return variable(cells.indexOf(cell));
                            })
                            .orElse(token.text()));
            return new Predicate(renamed, List.copyOf(cells));
        }
    }

    default Stream<Leaf> leaves() {
        if (this instanceof All all) {
            return all.parts().stream().flatMap(Condition::leaves);
        } else if (this instanceof Any any) {
            return any.parts().stream().flatMap(Condition::leaves);
        } else if (this instanceof Not not) {
            return not.part().leaves();
        }
        return this instanceof Either either ? either.part().leaves() : Stream.of((Leaf) this);
    }
}
