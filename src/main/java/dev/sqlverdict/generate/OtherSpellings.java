package dev.sqlverdict.generate;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Generates texts that differ but are cast to the same value, such as '7', '007' and ' 7'. */
final class OtherSpellings {
    private static final String FIRST_UUID = new UUID(0, 1).toString();

    private OtherSpellings() {}

    /** Returns the target type of each text column that the predicate casts or reads as JSON. */
    static Map<TableColumn, String> conversions(RowCondition.Predicate predicate) {
        Map<TableColumn, String> conversions = new HashMap<>();
        predicate.tree().all(Expr.class).stream()
                .flatMap(expr -> JsonDocuments.documentOperand(expr).stream())
                .flatMap(document -> predicate.cellsIn(document).stream())
                .filter(cell -> cell.type().family() == DataType.Family.TEXT)
                .forEach(cell -> conversions.put(cell.field(), "json"));
        // The innermost cast of a column counts, so it comes first.
        for (Cast cast : Lists.reverse(predicate.tree().all(Cast.class))) {
            String type = cast.typeName();
            predicate.cellsIn(cast).stream()
                    .filter(cell -> cell.type().family() == DataType.Family.TEXT && !Types.isText(type))
                    .forEach(cell -> conversions.putIfAbsent(cell.field(), type));
        }
        return conversions;
    }

    /** Spells the first suitable constants and a plain value in several ways, the usual way first. */
    static Stream<String> of(String type, List<String> constants) {
        Predicate<String> isNumber = constant -> NumberValues.parse(constant).isPresent();
        return switch (type) {
            case "int2", "int4", "int8" ->
                values(constants, isNumber, "1")
                        .flatMap(number -> Stream.of(number, "00" + number, " " + number, "+" + number));
            case "numeric", "double", "float4", "float8" ->
                values(constants, isNumber, "1")
                        .flatMap(number -> Stream.of(number, "00" + number, " " + number, number + "e0"));
            case "uuid" ->
                values(constants, constant -> constant.length() == FIRST_UUID.length(), FIRST_UUID)
                        .flatMap(id -> Stream.of(id, Ascii.toUpperCase(id), id.replace("-", "")));
            case "date", "timestamp", "timestamptz" ->
                values(
                                constants,
                                constant -> DateTimeValues.parse(constant).isPresent(),
                                DateTimeValues.ORIGIN.toLocalDate().toString())
                        .flatMap(day -> Stream.of(day, day.replace("-0", "-"), " " + day));
            case "bool" -> Stream.of("true", "t", "TRUE", "false", "f");
            default -> Stream.empty();
        };
    }

    private static Stream<String> values(List<String> constants, Predicate<String> suitsTheType, String plain) {
        return Stream.concat(constants.stream().filter(suitsTheType).limit(2), Stream.of(plain));
    }
}
