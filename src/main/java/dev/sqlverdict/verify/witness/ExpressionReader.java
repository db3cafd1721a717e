package dev.sqlverdict.verify.witness;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.generate.Condition;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Turns expressions into SQL over cells, as if each group and each subquery had a single row: {@code sum(x) > (SELECT y ...)}
 * becomes {@code (x) > (y)}. An expression over a set operation has one variant for each branch.
 */
final class ExpressionReader {
    static final int MAX_VARIANTS = 8;

    private static final int MAX_LENGTH = 200_000;
    private static final String[] COUNTERS = {"count", "row_number", "rank", "dense_rank", "ntile"};
    private static final String[] OF_ONE_ROW = {
        "sum", "min", "max", "avg", "bool_and", "bool_or", "every", "first_value", "last_value"
    };

    private final Outline outline;
    private final BiFunction<Phrase, Scope, Relation> subqueries;

    ExpressionReader(Outline outline, BiFunction<Phrase, Scope, Relation> subqueries) {
        this.outline = outline;
        this.subqueries = subqueries;
    }

    static boolean isQuery(Phrase phrase) {
        return phrase.token(0).isAny("select", "with", "values", "table")
                || (phrase.has(0, "(")
                        && isQuery(phrase.inner(0))
                        && (phrase.size() == 1
                                || phrase.token(1).isAny("union", "intersect", "except", "order", "limit")));
    }

    Condition condition(Phrase whole, Scope scope) {
        Phrase phrase = isQuery(whole) ? whole : whole.unwrapped();
        for (String connective : List.of("or", "and")) {
            List<Phrase> operands = operands(phrase, connective);
            if (operands.size() > 1) {
                List<Condition> parts =
                        operands.stream().map(part -> condition(part, scope)).toList();
                return connective.equals("or") ? new Condition.Any(parts) : new Condition.All(parts);
            }
        }
        if (phrase.has(0, "not")) {
            return new Condition.Not(condition(phrase.from(1), scope));
        } else if (phrase.has(0, "exists") && phrase.size() == 2) {
            return subqueries.apply(phrase.inner(1), scope).condition();
        }
        int last = phrase.size() - 1;
        if (phrase.token(last - 1).isAny("in", "any", "some", "all") && isQuery(phrase.inner(last))) {
            return quantified(phrase, scope);
        }
        List<Condition> parts = new ArrayList<>();
        read(phrase, scope, parts).stream().distinct().forEach(sql -> parts.add(outline.condition(sql)));
        return new Condition.All(parts);
    }

    Condition compared(List<String> left, String operator, List<String> right) {
        return new Condition.All(
                joined(List.of(List.of("("), left, List.of(") " + operator + " ("), right, List.of(")"))).stream()
                        .map(outline::condition)
                        .toList());
    }

    /** The expression's variants. The conditions of its subqueries, CASEs and FILTERs are added to the list. */
    List<String> read(Phrase phrase, Scope scope, List<Condition> conditions) {
        if (isQuery(phrase)) {
            Relation subquery = subqueries.apply(phrase, scope);
            conditions.add(subquery.condition());
            return subquery.outputs().isEmpty()
                    ? List.of("NULL")
                    : subquery.outputs().get(0).expressions();
        }
        List<List<String>> parts = new ArrayList<>();
        for (int index = 0; index < phrase.size(); ) {
            index += readTerm(phrase, index, scope, conditions, parts);
        }
        return joined(parts);
    }

    /** Returns how many terms it took. */
    private int readTerm(Phrase phrase, int index, Scope scope, List<Condition> conditions, List<List<String>> parts) {
        Token token = phrase.token(index);
        boolean call = token.isName() && phrase.has(index + 1, "(");
        if (call) {
            outline.noteCall(token.name());
        }
        if (call && token.is("exists")) {
            conditions.add(new Condition.Either(condition(phrase.slice(index, index + 2), scope)));
            parts.add(List.of("true"));
        } else if (call && token.is("filter")) {
            conditions.add(
                    new Condition.Either(condition(phrase.inner(index + 1).from(1), scope)));
        } else if (token.is("over") || (call && token.isAny(COUNTERS))) {
            read(phrase.inner(index + 1), scope, conditions).forEach(outline::note);
            parts.add(List.of(token.is("over") ? "" : Outline.COUNTER));
        } else if (call && token.isAny(OF_ONE_ROW)) {
            Phrase argument = phrase.inner(index + 1);
            parts.addAll(List.of(
                    List.of("("),
                    read(argument.from(argument.has(0, "distinct") ? 1 : 0), scope, conditions),
                    List.of(")")));
        } else if (token.isAny("(", "[")) {
            parts.addAll(List.of(
                    List.of(token.text()),
                    read(phrase.inner(index), scope, conditions),
                    List.of(token.is("(") ? ")" : "]")));
            return 1;
        } else if (token.isName() && !call && !phrase.token(index - 1).isAny("::", "as")) {
            return readName(phrase, index, scope, conditions, parts);
        } else {
            parts.add(List.of(
                    token.kind() == Token.Kind.PLACEHOLDER
                            ? outline.parameter(token.text()).orElse("NULL")
                            : token.text()));
            return 1;
        }
        return 2;
    }

    private int readName(Phrase phrase, int index, Scope scope, List<Condition> conditions, List<List<String>> parts) {
        Phrase rest = phrase.from(index);
        if (rest.has(0, "when")) {
            Phrase test = rest.slice(1, rest.find("then"));
            if (!test.contains("case") && test.levels().stream().noneMatch(ExpressionReader::isQuery)) {
                conditions.add(new Condition.Either(condition(test, scope)));
            }
        }
        int length = rest.has(1, ".") ? rest.has(3, ".") ? 5 : 3 : 1;
        // In date '2024-01-01' and extract(year FROM x), the word is no column.
        boolean keyword = rest.token(0).isAny("case", "when", "end", "from", "to", "in", "order", "desc")
                || rest.token(1).kind() == Token.Kind.STRING
                || (index == 0
                        && rest.has(1, "from")
                        && rest.token(0).isAny("year", "quarter", "month", "week", "day", "hour"));
        Optional<Relation.Output> column = keyword
                ? Optional.empty()
                : scope.column(
                        length == 1 ? null : rest.token(length - 3).name(),
                        rest.token(length - 1).name());
        if (column.isEmpty()) {
            // A whole row, as in to_jsonb(t) or count(t.*), reads every column.
            scope.relations().stream()
                    .filter(relation -> relation.alias().equals(rest.token(0).name()))
                    .flatMap(relation -> relation.outputs().stream())
                    .forEach(output -> output.expressions().forEach(outline::note));
        }
        parts.add(column.map(output -> output.expressions().stream()
                        .map(sql -> sql.contains(" ") ? "(" + sql + ")" : sql)
                        .toList())
                .orElse(List.of(rest.slice(0, length).text())));
        return length;
    }

    /** {@code x IN (query)}, {@code x > ALL (query)} and the like. */
    private Condition quantified(Phrase phrase, Scope scope) {
        int word = phrase.size() - 2;
        boolean in = phrase.has(word, "in");
        boolean notIn = in && phrase.has(word - 1, "not");
        Phrase left = phrase.slice(0, in && !notIn ? word : Math.max(0, word - 1));
        String operator = in ? "=" : phrase.token(word - 1).text();
        Relation subquery = subqueries.apply(phrase.inner(word + 1), scope);
        List<Condition> parts = new ArrayList<>(List.of(subquery.condition()));
        List<Phrase> items = subquery.outputs().size() > 1 ? left.unwrapped().split(",") : List.of(left);
        for (int index = 0; index < Math.min(items.size(), subquery.outputs().size()); index++) {
            parts.add(compared(
                    read(items.get(index), scope, parts),
                    operator,
                    subquery.outputs().get(index).expressions()));
        }
        return notIn ? new Condition.Not(new Condition.All(parts)) : new Condition.All(parts);
    }

    /** The parts between the connective, except where it belongs to a BETWEEN or stands within a CASE. */
    private static List<Phrase> operands(Phrase phrase, String connective) {
        List<Phrase> operands = new ArrayList<>();
        int start = 0;
        int cases = 0;
        boolean between = false;
        for (int index = 0; index < phrase.size() && !isQuery(phrase); index++) {
            Token token = phrase.token(index);
            cases += token.is("case") ? 1 : token.is("end") && cases > 0 ? -1 : 0;
            if (cases == 0 && token.is(connective) && !(between && token.is("and"))) {
                operands.add(phrase.slice(start, index));
                start = index + 1;
            }
            between = token.is("between") || (between && !token.is("and"));
        }
        operands.add(phrase.from(start));
        return operands;
    }

    /** The nth variant of the whole takes the nth variant of each part. Nested queries could otherwise double it without end. */
    private static List<String> joined(List<List<String>> parts) {
        return IntStream.range(0, parts.stream().mapToInt(List::size).max().orElse(1))
                .mapToObj(variant -> parts.stream()
                        .map(part -> part.get(variant % part.size()))
                        .collect(joining(" ")))
                .map(sql -> sql.length() > MAX_LENGTH ? "NULL" : sql)
                .toList();
    }
}
