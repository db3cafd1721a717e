package dev.sqlverdict.verify.witness;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Longs;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The numbers of rows at which statements change their behaviour: in LIMIT, OFFSET and FETCH, and where a count or a rank is
 * compared.
 */
final class Thresholds {
    /** What tiny databases reach often enough. */
    static final int SMALL = 10;

    private final Set<Long> counts;
    private final TreeSet<Long> all = new TreeSet<>();
    private final Map<Long, Long> scaled = new TreeMap<>();

    Thresholds(List<String> statements, Set<Long> counts) {
        this.counts = counts;
        all.addAll(counts);
        statements.stream()
                .flatMap(sql -> pagingTokens(sql).stream())
                .map(token -> Longs.tryParse(token.text()))
                .filter(Objects::nonNull)
                .forEach(all::add);
        all.tailSet(SMALL + 1L).forEach(number -> scaled.put(number, scaleDown(number)));
    }

    /** The tokens of each LIMIT, OFFSET and FETCH clause. */
    static List<Token> pagingTokens(String sql) {
        List<Token> tokens = new ArrayList<>();
        for (Phrase level : Phrase.of(sql).split(";").stream()
                .flatMap(statement -> statement.levels().stream())
                .toList()) {
            Phrase paging =
                    level.from(Math.min(level.find("limit"), Math.min(level.find("offset"), level.find("fetch"))));
            paging.slice(0, paging.find("loop"))
                    .levels()
                    .forEach(part -> IntStream.range(0, part.size()).forEach(index -> tokens.add(part.token(index))));
        }
        return tokens;
    }

    /** The whole numbers that stand on one side of a comparison. */
    static Stream<Token> comparedNumbers(String sql) {
        List<Token> tokens = Lexer.code(sql);
        return IntStream.range(0, tokens.size())
                .filter(index -> Longs.tryParse(tokens.get(index).text()) != null)
                .filter(index -> {
                    List<Token> around = tokens.subList(Math.max(0, index - 1), Math.min(tokens.size(), index + 2));
                    boolean compared = around.stream()
                                    .anyMatch(token -> token.isAny("=", "<>", "!=", "<", "<=", ">", ">=", "between"))
                            || (index > 2 && tokens.get(index - 3).is("between"));
                    return compared && around.stream().noneMatch(token -> token.isAny("*", "/", "%"));
                })
                .mapToObj(tokens::get);
    }

    /** Those from 2 to the maximum. */
    List<Integer> upTo(int maximum) {
        return all.subSet(2L, maximum + 1L).stream().map(Long::intValue).toList();
    }

    /** By how many rows scaling falls short of each threshold, and of all together, as far as that is at most the maximum. */
    List<Integer> shortfalls(int maximum) {
        List<Long> each = scaled.entrySet().stream()
                .map(entry -> entry.getKey() - entry.getValue())
                .filter(rows -> rows > 0 && rows <= maximum)
                .toList();
        return Stream.concat(each.stream(), each.stream().reduce(Long::sum).stream())
                .distinct()
                .map(Long::intValue)
                .toList();
    }

    boolean anyCount() {
        return !counts.isEmpty();
    }

    boolean anyLarge() {
        return !scaled.isEmpty();
    }

    /** The statement with each large threshold made small, in the same way for all statements. */
    String scaled(String sql) {
        Set<Token> thresholds = new HashSet<>(pagingTokens(sql));
        comparedNumbers(sql)
                .filter(token -> counts.contains(Longs.tryParse(token.text())))
                .forEach(thresholds::add);

        return Lexer.replace(sql, token -> {
            Long number = token.kind() == Token.Kind.NUMBER ? Longs.tryParse(token.text()) : null;
            return number != null && thresholds.contains(token)
                    ? scaled.getOrDefault(number, number).toString()
                    : token.text();
        });
    }

    /** As in "50 as 3 and 300000 as 5". */
    String scaling() {
        return scaled.entrySet().stream()
                .map(entry -> entry.getKey() + " as " + entry.getValue())
                .collect(joining(" and "));
    }

    /** Keeps what a rewrite may rest on: that one number is the next after another, the sum of two, or a larger count. */
    private long scaleDown(long number) {
        Long previous = scaled.get(number - 1);
        if (previous != null) {
            return previous + 1;
        }
        for (long part : all.headSet(number)) {
            if (part > 0 && all.contains(number - part)) {
                return scaled.getOrDefault(part, part) + scaled.getOrDefault(number - part, number - part);
            }
        }
        Stream<Long> smallerCounts = counts.stream().filter(count -> count <= SMALL && counts.contains(number));
        return number == SMALL + 1 && all.contains(number - 1)
                ? number
                : Stream.concat(scaled.values().stream(), smallerCounts).reduce(1L, Math::max) + 2;
    }
}
