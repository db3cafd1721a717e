package dev.sqlverdict.generate;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sqlverdict.sql.ClockReadings;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What one expression tells of the values that matter to it.
 *
 * @param sql the expression
 * @param constants as text: first the value of each computed operand, then each literal
 */
record Hint(String sql, List<String> constants) {
    private static final int MAX_CONSTANTS = 60;
    private static final int MAX_SURROUNDED = 6;
    private static final String[] SEPARATORS = {
        "=", "<>", "!=", "<", "<=", ">", ">=", ",", "between", "and", "or", "not", "in", "like", "ilike", "when",
        "then", "else", "end", "is", "from"
    };

    /** Of a long list, the preferred constants come first. */
    static Hint of(String sql, Set<String> preferred, Function<String, Optional<String>> compute) {
        Set<String> constants = new LinkedHashSet<>();
        for (Phrase level : Phrase.of(sql).levels()) {
            int start = 0;
            for (int index = 0; index <= level.size(); index++) {
                if (index == level.size() || level.token(index).isAny(SEPARATORS)) {
                    String operand = level.slice(start, index).text();
                    if (isComputed(operand)) {
                        compute.apply(operand).ifPresent(constants::add);
                    }
                    start = index + 1;
                }
            }
        }
        List<Token> tokens = Lexer.code(sql);
        if (ClockReadings.areIn(sql)) {
            compute.apply("localtimestamp").ifPresent(constants::add);
        }
        tokens.stream().filter(Token::isLiteral).map(Token::value).forEach(literal -> {
            constants.add(literal);
            constants.addAll(elements(literal));
        });
        Stream<String> first = constants.stream()
                .filter(constant -> constants.size() > MAX_SURROUNDED && preferred.contains(constant));
        return new Hint(
                sql,
                Stream.concat(first, constants.stream())
                        .distinct()
                        .limit(MAX_CONSTANTS)
                        .toList());
    }

    boolean uses(String... wordsOrOperators) {
        return Lexer.code(sql).stream().anyMatch(token -> token.isAny(wordsOrOperators));
    }

    boolean calls(Set<String> functions) {
        return Phrase.arguments(sql, functions.toArray(String[]::new)).findAny().isPresent();
    }

    /** The constants whose neighbours are worth trying: of a long list, only the first. */
    List<String> leading() {
        return constants.subList(0, Math.min(MAX_SURROUNDED, constants.size()));
    }

    List<BigDecimal> numbers() {
        return leading().stream().flatMap(each -> Numbers.parse(each).stream()).toList();
    }

    /** The whole numbers that could be a length, a position or a part of a date. */
    List<Integer> counts(int max) {
        return numbers().stream()
                .filter(number -> number.signum() >= 0 && number.compareTo(BigDecimal.valueOf(max)) <= 0)
                .map(BigDecimal::intValue)
                .toList();
    }

    /** The parts of an array's or a range's literal. */
    static List<String> elements(String literal) {
        return literal.length() > 2 && "{[(".indexOf(literal.charAt(0)) >= 0 && !literal.contains("\":")
                ? Splitter.on(',')
                        .trimResults(CharMatcher.anyOf("{}[]()\" "))
                        .omitEmptyStrings()
                        .splitToList(literal)
                : List.of();
    }

    private static boolean isComputed(String operand) {
        List<Token> tokens = Lexer.code(operand);
        return tokens.stream().noneMatch(Condition.Predicate::isVariable)
                && !operand.startsWith("(")
                && (ClockReadings.areIn(operand)
                        || tokens.stream()
                                .anyMatch(token -> (token.isLiteral() && tokens.size() > 1)
                                        || (token.kind() == Token.Kind.STRING
                                                && !token.text().startsWith("'"))));
    }
}
