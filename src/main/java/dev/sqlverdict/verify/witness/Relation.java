package dev.sqlverdict.verify.witness;

import dev.sqlverdict.generate.Condition;
import dev.sqlverdict.sql.Phrase;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A table, subquery or other source of rows, as a statement sees it.
 *
 * @param condition what the rows in its slots must satisfy for it to have a row
 */
record Relation(String alias, List<Output> outputs, Condition condition) {
    /** A column, as SQL over cells. A set operation gives it one expression for each branch. */
    record Output(String name, List<String> expressions) {}

    Optional<Output> output(String name) {
        return outputs.stream().filter(output -> output.name().equals(name)).findFirst();
    }

    /** With a new alias, and new names for as many columns as the list has. */
    Relation renamed(String newAlias, Phrase columns) {
        List<Phrase> names = columns.split(",");
        return new Relation(
                newAlias,
                IntStream.range(0, outputs.size())
                        .mapToObj(index -> index < names.size()
                                ? new Output(
                                        names.get(index).token(0).name(),
                                        outputs.get(index).expressions())
                                : outputs.get(index))
                        .toList(),
                condition);
    }
}
