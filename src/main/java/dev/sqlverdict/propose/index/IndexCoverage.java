package dev.sqlverdict.propose.index;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells whether one index makes another needless. */
public final class IndexCoverage {
    private IndexCoverage() {}

    /** Whether {@code wide} finds, orders and supplies all that {@code narrow} does. In doubt it does not. */
    public static boolean serves(IndexDefinition wide, IndexDefinition narrow) {
        Set<List<String>> required = conjuncts(wide);
        Set<List<String>> extra = new HashSet<>(conjuncts(narrow));
        if (!wide.table().equals(narrow.table()) || !extra.containsAll(required)) {
            return false;
        }
        extra.removeAll(required);
        narrow.keys().forEach(key -> extra.remove(words(key.expression() + " IS NOT NULL")));
        Set<String> held = Streams.concat(
                        wide.include().stream(), wide.keys().stream().flatMap(key -> key.column().stream()))
                .collect(toImmutableSet());
        if (!isTree(wide)) {
            return wide.method().equals(narrow.method())
                    && extra.isEmpty()
                    && held.containsAll(narrow.include())
                    && narrow.keys().stream()
                            .allMatch(key -> wide.keys().stream().anyMatch(other -> same(key, other)));
        }
        // A leading key that the narrow index's predicate pins to one value does that predicate's work.
        List<IndexDefinition.Key> keys = wide.keys();
        while (!keys.isEmpty() && removeEquality(extra, keys.get(0))) {
            keys = keys.subList(1, keys.size());
        }
        return (isTree(narrow) || Set.of("brin", "hash").contains(narrow.method()))
                && extra.isEmpty()
                && held.containsAll(narrow.include())
                && (startsWith(keys, narrow.keys()) || startsWith(wide.keys(), narrow.keys()));
    }

    /** One B-tree that serves both, where that takes no more than carrying the columns of each. */
    public static Optional<IndexDefinition> merged(IndexDefinition left, IndexDefinition right) {
        IndexDefinition longer = left.keys().size() >= right.keys().size() ? left : right;
        Set<String> keys =
                longer.keys().stream().flatMap(key -> key.column().stream()).collect(toImmutableSet());
        List<String> include = Stream.concat(left.include().stream(), right.include().stream())
                .filter(column -> !keys.contains(column))
                .distinct()
                .sorted()
                .toList();
        return Optional.of(new IndexDefinition(
                        longer.table(), longer.method(), longer.keys(), include, longer.options(), longer.predicate()))
                .filter(both -> isTree(both) && serves(both, left) && serves(both, right));
    }

    /** The key as a backward scan delivers it. */
    static IndexDefinition.Key reversed(IndexDefinition.Key key) {
        return new IndexDefinition.Key(
                key.expression(), key.collation(), key.operatorClass(), !key.descending(), !key.nullsFirst());
    }

    /** An expression without its spelling: case, spacing, quotes, needless parentheses and casts to text. */
    static List<String> words(String sql) {
        return words(Phrase.of(sql));
    }

    private static List<String> words(Phrase enclosed) {
        Phrase phrase = enclosed.unwrapped();
        List<String> words = new ArrayList<>();
        for (int index = 0; index < phrase.size(); index++) {
            Token token = phrase.token(index);
            if (token.isAny("(", "[")) {
                List<String> inner = words(phrase.inner(index));
                words.add(inner.size() == 1 ? inner.get(0) : inner.toString());
            } else if (!phrase.has(index, "::", "text") && !phrase.has(index - 1, "::", "text")) {
                words.add(token.isName() ? token.name() : token.text());
            }
        }
        return words;
    }

    private static boolean removeEquality(Set<List<String>> conjuncts, IndexDefinition.Key key) {
        List<String> start = words(key.expression() + " =");
        return conjuncts.removeIf(conjunct -> Collections.indexOfSubList(conjunct, start) == 0
                && conjunct.size() > start.size()
                && Lexer.code(conjunct.get(start.size())).stream().allMatch(Token::isLiteral)
                && !conjunct.contains("or"));
    }

    private static boolean startsWith(List<IndexDefinition.Key> keys, List<IndexDefinition.Key> prefix) {
        return keys.size() >= prefix.size()
                && Stream.of(prefix, Lists.transform(prefix, IndexCoverage::reversed))
                        .anyMatch(wanted -> Streams.zip(keys.stream(), wanted.stream(), IndexCoverage::sameOrder)
                                .allMatch(same -> same));
    }

    private static boolean sameOrder(IndexDefinition.Key left, IndexDefinition.Key right) {
        return same(left, right) && left.descending() == right.descending() && left.nullsFirst() == right.nullsFirst();
    }

    private static boolean same(IndexDefinition.Key left, IndexDefinition.Key right) {
        return words(left.expression()).equals(words(right.expression()))
                && unqualified(left.collation()).equals(unqualified(right.collation()))
                && unqualified(left.operatorClass()).equals(unqualified(right.operatorClass()));
    }

    private static String unqualified(@Nullable String name) {
        return name == null ? "" : Streams.findLast(words(name).stream()).orElse("");
    }

    private static Set<List<String>> conjuncts(IndexDefinition index) {
        Phrase predicate =
                Phrase.of(Objects.requireNonNullElse(index.predicate(), "")).unwrapped();
        List<Phrase> parts =
                predicate.contains("or") || predicate.contains("between") ? List.of(predicate) : predicate.split("and");
        return parts.stream().map(part -> words(part.text())).collect(toImmutableSet());
    }

    private static boolean isTree(IndexDefinition index) {
        return index.method().equals(IndexDefinition.BTREE);
    }
}
