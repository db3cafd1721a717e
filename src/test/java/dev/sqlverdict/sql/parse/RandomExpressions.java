package dev.sqlverdict.sql.parse;

import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr;
import java.util.List;
import java.util.Random;

/** Expressions over the table t in which operators meet with and without parentheses. Not all are valid. */
record RandomExpressions(Random random, Dialect dialect) {
    private static final List<String> NUMBERS = List.of(
            "# + #",
            "# - #",
            "# * #",
            "# % 3",
            "- #",
            "# & #",
            "# | #",
            "# << 1",
            "~ #",
            "coalesce(#, #)",
            "CASE WHEN ? THEN # ELSE # END",
            "CAST(? AS integer)");
    private static final List<String> TESTS = List.of(
            "# = #",
            "# < #",
            "# != #",
            "? AND ?",
            "? OR ?",
            "NOT ?",
            "? = ?",
            "? < ?",
            "? IS NULL",
            "# NOTNULL",
            "? IS NOT TRUE",
            "? IS DISTINCT FROM ?",
            "# BETWEEN # AND #",
            "? NOT BETWEEN ? AND ?",
            "# IN (#, #)",
            "? NOT IN (?)");
    private static final List<String> POSTGRESQL =
            List.of("#::bigint", "# ^ 2", "@ #", "length(# || 'x')", "(ARRAY[#, #])[1]", "(# = ANY (ARRAY[#]))::int");
    private static final List<String> SQLITE = List.of(
            "# || #",
            "?",
            "?",
            "# IS #",
            "# == #",
            "# LIKE #",
            "# NOT LIKE # ESCAPE 1",
            "# COLLATE nocase",
            "# NOT NULL",
            "# -> '$'");

    String next() {
        return fill(random.nextBoolean() ? "#" : "?", 4);
    }

    /** Replaces each # with a number and each ? with a truth value. */
    private String fill(String form, int depth) {
        StringBuilder text = new StringBuilder();
        form.chars()
                .forEach(each -> text.append(
                        each == '#' || each == '?' ? operand(each == '#', depth) : Character.toString(each)));
        return text.toString();
    }

    private String operand(boolean number, int depth) {
        if (depth == 0 || random.nextInt(6) == 0) {
            return pick(number ? List.of("a", "id", "t.id", "1", "2", "5") : List.of("TRUE", "FALSE", "(a > 2)"));
        }
        String inner = fill(
                pick(number ? Expr.concat(NUMBERS, dialect == Dialect.SQLITE ? SQLITE : POSTGRESQL) : TESTS),
                depth - 1);
        return random.nextInt(5) < 2 ? "(" + inner + ")" : inner;
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
