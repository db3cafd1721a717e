package dev.sqlverdict.generate;

import com.google.common.base.Ascii;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Texts that differ, and yet become one value when an expression converts them: '7', '007' and ' 7'. */
final class Spellings {
    private static final String FIRST_UUID = new UUID(0, 1).toString();

    private Spellings() {}

    /** For each text column that the predicate casts, the name of the type. A cast is taken to be of the last column before it. */
    static Map<Field, String> conversions(Condition.Predicate predicate) {
        Map<Field, String> conversions = new HashMap<>();
        List<Token> tokens = Lexer.code(predicate.sql());
        Cell last = null;
        for (int index = 0; index + 2 < tokens.size(); index++) {
            Token token = tokens.get(index);
            last = Condition.Predicate.isVariable(token) ? predicate.cell(token).orElse(last) : last;
            if (last != null
                    && last.type().family() == DataType.Family.TEXT
                    && !token.isLiteral()
                    && tokens.get(index + 1).isAny("::", "as")
                    && !tokens.get(index + 2).is("text")) {
                conversions.putIfAbsent(last.field(), tokens.get(index + 2).name());
            }
        }
        return conversions;
    }

    /** Of the first constants that suit the type, and of a plain value. The usual spelling of each comes first. */
    static Stream<String> of(String type, List<String> constants) {
        Predicate<String> isNumber = constant -> Numbers.parse(constant).isPresent();
        return switch (type) {
            case "int", "integer", "bigint", "smallint", "int2", "int4", "int8" ->
                values(constants, isNumber, "1")
                        .flatMap(number -> Stream.of(number, "00" + number, " " + number, "+" + number));
            case "numeric", "decimal", "real", "double", "float", "float4", "float8" ->
                values(constants, isNumber, "1")
                        .flatMap(number -> Stream.of(number, "00" + number, " " + number, number + "e0"));
            case "uuid" ->
                values(constants, constant -> constant.length() == FIRST_UUID.length(), FIRST_UUID)
                        .flatMap(id -> Stream.of(id, Ascii.toUpperCase(id), id.replace("-", "")));
            case "date", "timestamp", "timestamptz" ->
                values(
                                constants,
                                constant -> Moments.parse(constant).isPresent(),
                                Moments.ORIGIN.toLocalDate().toString())
                        .flatMap(day -> Stream.of(day, day.replace("-0", "-"), " " + day));
            case "bool", "boolean" -> Stream.of("true", "t", "TRUE", "false", "f");
            default -> Stream.empty();
        };
    }

    private static Stream<String> values(List<String> constants, Predicate<String> suitsTheType, String plain) {
        return Stream.concat(constants.stream().filter(suitsTheType).limit(2), Stream.of(plain));
    }
}
