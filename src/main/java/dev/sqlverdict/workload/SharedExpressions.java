package dev.sqlverdict.workload;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * The server takes {@code f($1, x)} and {@code f($2, x)} for two expressions, so that grouping by one does not allow
 * selecting the other. This gives each repetition of a GROUP BY or DISTINCT key the key's own placeholders, and brings
 * a constant back where one of the two has kept it.
 */
final class SharedExpressions {
    private static final String VALUE = "\0";

    private final BiPredicate<String, String> mayBeEqual;
    private final Map<String, String> replacements = new HashMap<>();

    private SharedExpressions(BiPredicate<String, String> mayBeEqual) {
        this.mayBeEqual = mayBeEqual;
    }

    /** The predicate is asked about two placeholders, or a placeholder and a constant. */
    static String unified(String sql, BiPredicate<String, String> mayBeEqual) {
        SharedExpressions shared = new SharedExpressions(mayBeEqual);
        Phrase.of(sql).levels().forEach(level -> Clauses.in(level).forEach(shared::unify));
        return Placeholders.fill(sql, Maps.toMap(shared.replacements.keySet(), shared::resolved));
    }

    private void unify(Clauses query) {
        Map<List<String>, List<List<Token>>> keysByForm = keys(query).stream()
                .map(SharedExpressions::tokens)
                .filter(key -> key.size() > 1 && form(key).contains(VALUE))
                .collect(groupingBy(SharedExpressions::form, LinkedHashMap::new, toList()));
        keysByForm.forEach((form, keys) -> {
            for (Phrase clause :
                    List.of(query.outputs(), query.clause("having"), query.clause("window"), query.clause("order"))) {
                List<Token> tokens = tokens(clause);
                List<String> forms = form(tokens);
                // Keys of one form, such as two fields of a date, are taken to be repeated in their order.
                int repetition = 0;
                for (int start = 0; start + form.size() <= forms.size(); start++) {
                    if (forms.subList(start, start + form.size()).equals(form)) {
                        List<Token> found = tokens.subList(start, start + form.size());
                        List<List<Token>> candidates = new ArrayList<>(keys);
                        Collections.rotate(candidates, -repetition++);
                        candidates.stream()
                                .filter(key -> fits(found, key))
                                .findFirst()
                                .ifPresent(key -> join(found, key));
                    }
                }
            }
        });
    }

    private static List<Phrase> keys(Clauses query) {
        List<Phrase> outputs = query.outputs().split(",");
        List<Phrase> keys = new ArrayList<>();
        for (Phrase key : Iterables.concat(query.groupKeys(), query.distinctKeys())) {
            keys.add(key.size() == 1 ? output(key.token(0), outputs).orElse(key) : key);
        }
        if (keys.isEmpty() && query.isDistinct()) {
            keys.addAll(query.sortKeys());
        }
        return keys;
    }

    /** The expression that a position or an alias stands for. */
    private static Optional<Phrase> output(Token key, List<Phrase> outputs) {
        return IntStream.range(0, outputs.size())
                .filter(index -> key.text().equals(String.valueOf(index + 1))
                        || (key.isName()
                                && outputs.get(index)
                                        .token(outputs.get(index).size() - 1)
                                        .name()
                                        .equals(key.name())))
                .mapToObj(outputs::get)
                .map(SharedExpressions::withoutAlias)
                .findFirst();
    }

    private static Phrase withoutAlias(Phrase output) {
        int last = output.size() - 1;
        boolean bareAlias =
                output.token(last).isName() && output.token(last - 1).isAny("(", "end");
        return output.slice(0, output.has(last - 1, "as") ? last - 1 : bareAlias ? last : last + 1);
    }

    private boolean fits(List<Token> found, List<Token> key) {
        return IntStream.range(0, key.size())
                .filter(index -> isValue(key.get(index)))
                .allMatch(index -> {
                    String one = resolved(found.get(index).text());
                    String other = resolved(key.get(index).text());
                    return one.equals(other)
                            || ((isPlaceholder(one) || isPlaceholder(other)) && mayBeEqual.test(one, other));
                });
    }

    private void join(List<Token> found, List<Token> key) {
        for (int index = 0; index < key.size(); index++) {
            String one = resolved(found.get(index).text());
            String other = resolved(key.get(index).text());
            if (isValue(key.get(index)) && !one.equals(other)) {
                if (isPlaceholder(other)) {
                    replacements.put(other, one);
                } else if (isPlaceholder(one)) {
                    replacements.put(one, other);
                }
            }
        }
    }

    private String resolved(String value) {
        String replacement = replacements.get(value);
        return replacement == null ? value : resolved(replacement);
    }

    /** Without the names that qualify columns, which one repetition may have and another not. */
    private static List<Token> tokens(Phrase phrase) {
        List<Token> tokens = new ArrayList<>();
        for (Token token : Lexer.code(phrase.text())) {
            int last = tokens.size() - 1;
            if (token.is(".") && last >= 0) {
                tokens.remove(last);
            } else if (last > 0 && tokens.get(last - 1).is("extract") && token.kind() == Token.Kind.WORD) {
                // The field is a constant to the server.
                tokens.add(new Token(Token.Kind.STRING, Quoting.literal(token.name()), token.start()));
            } else {
                tokens.add(token);
            }
        }
        return tokens;
    }

    private static List<String> form(List<Token> tokens) {
        return tokens.stream()
                .map(token -> isValue(token) ? VALUE : token.name())
                .toList();
    }

    private static boolean isValue(Token token) {
        return token.isLiteral() || token.kind() == Token.Kind.PLACEHOLDER || token.isAny("true", "false", "null");
    }

    private static boolean isPlaceholder(String value) {
        return !Placeholders.of(value).isEmpty();
    }
}
