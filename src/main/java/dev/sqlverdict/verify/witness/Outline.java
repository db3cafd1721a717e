package dev.sqlverdict.verify.witness;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import dev.sqlverdict.generate.Cell;
import dev.sqlverdict.generate.Condition;
import dev.sqlverdict.generate.Field;
import dev.sqlverdict.generate.Slot;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** All that is collected while a statement is read. In the SQL of its expressions, each cell stands as a numbered mark. */
final class Outline {
    /** Stands for a count or a rank, which no single row decides. */
    static final String COUNTER = Quoting.identifier("#count");

    private final Slot parameters;
    private final List<Slot> slots = new ArrayList<>();
    private final BiMap<String, Cell> marks = HashBiMap.create();
    private final Set<Field> read = new LinkedHashSet<>();
    private final Set<Condition.Leaf> aims = new LinkedHashSet<>();
    private final List<String> functions = new ArrayList<>();
    private final Set<Long> counts = new TreeSet<>();
    private final Set<Name> materializedViews = new LinkedHashSet<>();

    Outline(Slot parameters) {
        this.parameters = parameters;
    }

    /** One for each mention of a table. */
    List<Slot> slots() {
        return slots;
    }

    Set<Field> read() {
        return read;
    }

    /** Every condition and expression that holds a cell. */
    Set<Condition.Leaf> aims() {
        return aims;
    }

    /** The numbers that a count or a rank is compared with. */
    Set<Long> counts() {
        return counts;
    }

    /** Each after those that it reads. */
    Set<Name> materializedViews() {
        return materializedViews;
    }

    /** The names of the functions that are called, each once. */
    List<String> functions() {
        return functions;
    }

    void noteCall(String function) {
        if (!functions.contains(function)) {
            functions.add(function);
        }
    }

    String mark(Cell cell) {
        return marks.inverse().computeIfAbsent(cell, unmarked -> Quoting.identifier("#cell" + marks.size()));
    }

    Optional<String> parameter(String placeholder) {
        return parameters.table().column(placeholder).map(column -> mark(new Cell(parameters, placeholder)));
    }

    /** Notes that an expression matters to the result. */
    void note(String sql) {
        condition(sql);
    }

    /** Notes a condition, and returns it in the form that rows can be aimed at. */
    Condition condition(String sql) {
        Condition.Predicate predicate =
                Condition.Predicate.of(sql, token -> Optional.ofNullable(marks.get(token.text())));
        read.addAll(predicate.fields());
        List<Token> tokens = Lexer.code(sql);
        if (tokens.stream().anyMatch(token -> token.text().equals(COUNTER))) {
            Thresholds.comparedNumbers(sql).forEach(token -> counts.add(Long.valueOf(token.text())));
            return Condition.always();
        }
        List<Cell> cells = predicate.cells();
        List<Token> bare =
                tokens.stream().filter(token -> !token.isAny("(", ")")).toList();
        if (cells.isEmpty()) {
            return Condition.always();
        }
        if (bare.size() == 3 && cells.size() == 2 && bare.get(1).isAny("=", "<>", "!=") && areAlike(cells)) {
            Condition.Equal equal = new Condition.Equal(cells.get(0), cells.get(1));
            aims.add(equal);
            return bare.get(1).is("=") ? equal : new Condition.Not(equal);
        }
        aims.add(predicate);
        return predicate;
    }

    private static boolean areAlike(List<Cell> cells) {
        return cells.get(0).type().family() == cells.get(1).type().family();
    }
}
