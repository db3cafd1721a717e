package dev.sqlverdict.generate.bulk;

import com.google.common.base.Splitter;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.DataType.Family;
import dev.sqlverdict.generate.JsonDocuments;
import dev.sqlverdict.generate.PlainValues;
import dev.sqlverdict.generate.TableExpressions;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Types;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the text columns that statements parse, as numbers or time zones for example, so that they get valid values.
 */
public final class ParsedTexts {
    private static final List<String> ZONES = List.of(
            "UTC",
            "Africa/Lagos",
            "America/Chicago",
            "America/New_York",
            "America/Sao_Paulo",
            "Asia/Kolkata",
            "Asia/Tokyo",
            "Australia/Sydney",
            "Europe/Berlin",
            "Europe/London");
    private static final Map<String, List<String>> LABELS = Map.of(
            "zone", ZONES,
            "regconfig", List.of("english", "french", "german", "simple", "spanish"),
            "inet",
                    IntStream.range(0, 4096)
                            .mapToObj(host -> "10.0." + host / 256 + "." + host % 256)
                            .toList());
    private static final Map<String, Family> FAMILIES = families();

    /** The type as which each column is parsed, by the column's name. */
    private final Map<String, String> readings = new HashMap<>();

    private ParsedTexts() {}

    /** Gives each parsed text column the type family that it is parsed as. Columns are matched by name alone. */
    public static Catalog retype(Catalog catalog, List<String> statements) {
        ParsedTexts texts = new ParsedTexts();
        Dialect dialect = catalog.dialect();
        Stream<String> views =
                catalog.tables().values().stream().flatMap(table -> Stream.ofNullable(table.definition()));
        Stream<Node> queries = Stream.concat(statements.stream().distinct(), views)
                .map(sql -> SqlParser.statementOrOpaque(sql, dialect).root());
        Stream<Node> keys = catalog.tables().values().stream()
                .flatMap(table -> table.indexes().stream())
                .flatMap(index -> index.definition().keys().stream())
                .map(key -> TableExpressions.parse(key.expression(), dialect));
        Stream.concat(queries, keys)
                .flatMap(tree -> tree.all(Expr.class).stream())
                .forEach(texts::read);
        return catalog.withColumns((table, column) -> texts.retyped(column));
    }

    private void read(Expr expr) {
        if (expr instanceof Cast cast) {
            note(cast.operand(), cast.typeName());
        } else if (expr instanceof Infix infix && infix.is(Operator.AT_TIME_ZONE)) {
            note(infix.right(), "zone");
        } else if (expr instanceof Expr.Call call
                && call.simpleName().equals("timezone")
                && !call.arguments().isEmpty()) {
            note(call.arguments().get(0), "zone");
        }
        JsonDocuments.documentOperand(expr).ifPresent(document -> note(document, "json"));
    }

    private void note(Expr operand, String reading) {
        if (operand instanceof Cast cast && Types.isText(cast.typeName())) {
            note(cast.operand(), reading);
        } else if (operand instanceof ColumnName column
                && (LABELS.containsKey(reading) || FAMILIES.containsKey(reading))) {
            readings.putIfAbsent(column.name(), reading);
        }
    }

    private Column retyped(Column column) {
        DataType type = column.type();
        String reading = readings.get(column.name());
        if (reading == null || type.family() != Family.TEXT) {
            return column;
        }
        List<String> labels = LABELS.getOrDefault(reading, List.of()).stream()
                .filter(label -> PlainValues.fits(type, label))
                .toList();
        Family family = FAMILIES.getOrDefault(reading, Family.ENUM);
        return column.withType(new DataType(type.sql(), type.base(), family, null, null, labels, type.checks(), null));
    }

    private static Map<String, Family> families() {
        Map<String, Family> families = new HashMap<>();
        Map.of(
                        Family.INTEGER, "int2 int4 int8 numeric double float4 float8",
                        Family.BOOLEAN, "bool",
                        Family.UUID, "uuid",
                        Family.DATE, "date timestamp timestamptz",
                        Family.INTERVAL, "interval",
                        Family.JSON, "json jsonb")
                .forEach((family, names) -> Splitter.on(' ').split(names).forEach(name -> families.put(name, family)));
        return Map.copyOf(families);
    }
}
