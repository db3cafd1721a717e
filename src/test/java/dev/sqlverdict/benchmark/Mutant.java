package dev.sqlverdict.benchmark;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A query with one small change, of a kind that wrong rewrites make. A few mutants mean the same as their query. */
record Mutant(String kind, String change, String sql) {
    private static final Map<String, String> BOUNDARIES = Map.of("<", "<=", "<=", "<", ">", ">=", ">=", ">");
    private static final String[] AFTER_A_CONDITION = {
        "and",
        "or",
        "group",
        "order",
        "limit",
        "having",
        "window",
        "union",
        "intersect",
        "except",
        "where",
        "join",
        "left",
        "right",
        "full",
        "inner",
        "cross",
        ","
    };

    static List<Mutant> of(String sql) {
        List<Mutant> mutants = new ArrayList<>();
        for (Phrase level : Phrase.of(sql).levels()) {
            for (int index = 0; index < level.size(); index++) {
                Token token = level.token(index);
                Phrase one = level.slice(index, index + 1);
                if (token.isAny("where", "having", "on") && !level.has(index - 1, "distinct")) {
                    conditions(level.from(index + 1), sql, mutants);
                } else if (BOUNDARIES.containsKey(token.text())) {
                    mutants.add(replacing("boundary", sql, one, BOUNDARIES.get(token.text())));
                } else if (token.is("between")) {
                    int and = index + level.from(index).find("and");
                    Phrase low = level.slice(index + 1, and);
                    mutants.add(replacing("boundary", sql, low, "(" + low.text() + ") + 1"));
                } else if (token.isAny("left", "right", "full") && !level.has(index + 1, "(")) {
                    mutants.add(replacing(
                            "join kind",
                            sql,
                            level.slice(index, index + level.from(index).find("join")),
                            "INNER"));
                } else if (token.is("join")
                        && !level.token(index - 1).isAny("left", "right", "full", "outer", "cross")) {
                    mutants.add(replacing(
                            "join kind",
                            sql,
                            level.slice(level.has(index - 1, "inner") ? index - 1 : index, index + 1),
                            "LEFT JOIN"));
                }
            }
        }
        return mutants;
    }

    private static void conditions(Phrase clause, String sql, List<Mutant> mutants) {
        int start = 0;
        int cases = 0;
        boolean between = false;
        for (int index = 0; index <= clause.size(); index++) {
            Token token = clause.token(index);
            cases += token.is("case") ? 1 : token.is("end") ? -1 : 0;
            if (index == clause.size() || (cases == 0 && !between && token.isAny(AFTER_A_CONDITION))) {
                Phrase condition = clause.slice(start, index);
                if (condition.size() == 1
                        && condition.has(0, "(")
                        && !condition.inner(0).has(0, "select")) {
                    conditions(condition.inner(0), sql, mutants);
                } else if (!condition.isEmpty()) {
                    mutants.add(replacing("dropped predicate", sql, condition, "true"));
                }
                if (!token.isAny("and", "or")) {
                    return;
                }
                start = index + 1;
            }
            between = token.is("between") || (between && !token.is("and"));
        }
    }

    private static Mutant replacing(String kind, String sql, Phrase part, String replacement) {
        int start = part.token(0).start();
        int end = start + part.text().length();
        String shown = sql.substring(Math.max(0, start - 30), start) + "[" + Ascii.truncate(part.text(), 60, "...")
                + " -> " + replacement + "]";
        return new Mutant(
                kind,
                CharMatcher.whitespace().trimAndCollapseFrom(shown, ' '),
                sql.substring(0, start) + " " + replacement + " " + sql.substring(end));
    }
}
