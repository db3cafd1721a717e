package dev.sqlverdict.workload;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import dev.sqlverdict.sql.Edits;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A number has a type of its own, and the placeholder that replaced it has none. This adds a cast where the server
 * would then find no type, or would take text.
 */
final class TypeHints {
    private static final String[] ARITHMETIC = {"+", "-", "*", "/", "%"};
    private static final String[] TAKING_NUMBERS = {"count", "sum", "avg", "generate_series"};
    private static final String[] TAKING_ANYTHING = {
        "concat",
        "concat_ws",
        "format",
        "json_build_object",
        "jsonb_build_object",
        "json_build_array",
        "jsonb_build_array"
    };

    private final Edits edits;
    private final Multiset<String> uses;

    private final @Nullable Predicate<String> isInteger;

    private TypeHints(String sql, @Nullable Predicate<String> isInteger) {
        this.isInteger = isInteger;
        edits = new Edits(sql);
        uses = Lexer.code(sql).stream()
                .filter(token -> token.kind() == Token.Kind.PLACEHOLDER)
                .map(Token::text)
                .collect(ImmutableMultiset.toImmutableMultiset());
    }

    static String added(String sql) {
        return added(sql, new TypeHints(sql, null));
    }

    /** For a statement that has values: only where an integer is wanted, and is what the placeholder is given. */
    static String forIntegers(String sql, Predicate<String> isInteger) {
        return added(sql, new TypeHints(sql, isInteger));
    }

    private static String added(String sql, TypeHints hints) {
        for (Phrase level : Phrase.of(sql).levels()) {
            for (int index = 0; index < level.size(); index++) {
                hints.readOperator(level, index);
                if (level.has(index + 1, "(")) {
                    hints.readCall(level, index);
                }
            }
        }
        return hints.edits.result();
    }

    private void readOperator(Phrase level, int index) {
        if (level.token(index).isAny(ARITHMETIC) && isBare(level, index + 1)) {
            boolean afterDate = level.has(index - 1, "current_date") || level.has(index - 2, "::", "date");
            if (isBare(level, index - 1)) {
                cast(level.token(index - 1), "numeric");
            } else if (afterDate && !level.token(index + 2).isAny("*", "/")) {
                cast(level.token(index + 1), "integer");
            }
        } else if (level.has(index, "is")
                && isBare(level, index - 1)
                && uses.count(level.token(index - 1).text()) == 1
                && (level.has(index + 1, "null") || level.has(index + 1, "not", "null"))) {
            cast(level.token(index - 1), "text");
        } else if (level.has(index, "recursive")) {
            seedsOfRecursion(level.from(index));
        }
    }

    private void readCall(Phrase level, int index) {
        Token function = level.token(index);
        Phrase inner = level.inner(index + 1);
        List<Phrase> arguments = inner.split(",");
        if (function.isAny(TAKING_NUMBERS) && arguments.stream().allMatch(TypeHints::isLone)) {
            arguments.forEach(argument -> cast(argument.token(0), "integer"));
        } else if (function.isAny(TAKING_NUMBERS) && inner.has(0, "case")) {
            List<Integer> results = IntStream.range(1, inner.size())
                    .filter(at -> inner.token(at - 1).isAny("then", "else"))
                    .boxed()
                    .toList();
            if (!results.isEmpty()
                    && results.stream()
                            .allMatch(at ->
                                    isBare(inner, at) && inner.token(at + 1).isAny("when", "else", "end"))) {
                cast(inner.token(results.get(0)), "integer");
            }
        } else if (function.isAny(TAKING_ANYTHING)) {
            arguments.stream()
                    .filter(argument -> isLone(argument) && uses.count(argument.text()) == 1)
                    .forEach(argument -> cast(argument.token(0), "text"));
        } else if (function.is("substring")
                && (arguments.size() == 3 || inner.contains("for"))
                && isBare(inner, inner.size() - 1)) {
            cast(inner.token(inner.size() - 1), "integer");
        } else if (function.is("any")
                && isInteger == null
                && level.has(index - 1, "=")
                && inner.size() == 2
                && inner.has(0, "array", "[")
                && inner.inner(1).split(",").stream().allMatch(TypeHints::isLone)
                && !inner.inner(1).isEmpty()) {
            // An array of placeholders is one of text, while a list takes the type of what it is compared with.
            Phrase comparison = level.slice(index - 1, index + 2);
            int start = comparison.token(0).start();
            edits.replaceApart(start, start + comparison.text().length(), "IN (" + inner.inner(1) + ")");
        }
    }

    /** The 1 of {@code SELECT id, 1 ... UNION ALL SELECT id, depth + 1}. */
    private void seedsOfRecursion(Phrase with) {
        for (int index = 0; index < with.size(); index++) {
            List<Clauses> branches = Clauses.in(with.inner(index));
            List<Phrase> seeds = branches.get(0).outputs().split(",");
            List<Phrase> steps = branches.get(branches.size() - 1).outputs().split(",");
            for (int column = 0; branches.size() > 1 && column < Math.min(seeds.size(), steps.size()); column++) {
                Phrase seed = seeds.get(column);
                if (isBare(seed, 0)
                        && !seed.token(1).isAny(ARITHMETIC)
                        && Stream.of(ARITHMETIC).anyMatch(steps.get(column)::contains)) {
                    cast(seed.token(0), "integer");
                }
            }
        }
    }

    private void cast(Token placeholder, String type) {
        if (isInteger == null || (type.equals("integer") && isInteger.test(placeholder.text()))) {
            edits.replace(placeholder, placeholder.text() + "::" + type);
        }
    }

    private static boolean isLone(Phrase phrase) {
        return phrase.size() == 1 && isBare(phrase, 0);
    }

    private static boolean isBare(Phrase level, int index) {
        return level.token(index).kind() == Token.Kind.PLACEHOLDER && !level.has(index + 1, "::");
    }
}
