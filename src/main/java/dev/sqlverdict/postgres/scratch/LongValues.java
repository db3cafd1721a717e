package dev.sqlverdict.postgres.scratch;

import static dev.sqlverdict.engine.IndexProbe.FILLER;
import static java.util.Objects.requireNonNull;

import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.engine.IndexProbe.LongValue;
import dev.sqlverdict.generate.PlainValues;
import dev.sqlverdict.sql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes long values that do not compress, as short SQL expressions that a report can show and a reader can run. */
final class LongValues {
    /** More than a page, which no index entry can exceed. */
    private static final int LENGTH = 9000;

    private static final String RANDOM = "(hashint4(g) & 2147483647)";

    /**
     * A pseudo-random text of any length.
     *
     * @param unit the SQL expression for its part number {@code g}
     */
    private record RandomText(String unit, String separator, int bytesPerUnit) {
        String sql(int length) {
            return "(SELECT string_agg(%s, '%s') FROM generate_series(1, %d) g)".formatted(unit, separator, length);
        }
    }

    private static final RandomText LETTERS = characters('a', 26, 1);
    private static final RandomText DIGITS = characters('0', 10, 1);

    /** A number takes one byte for two digits. */
    private static final RandomText DIGIT_PAIRS = new RandomText("(10 + " + RANDOM + " % 90)::text", "", 1);

    /** There are several alphabets, since a CHECK or the database's encoding may allow only some. */
    private static final List<RandomText> ALPHABETS =
            List.of(LETTERS, characters(0x10000, 0xF0000, 4), characters(0xA1, 94, 2), characters('A', 26, 1), DIGITS);

    private LongValues() {}

    static List<LongValue> of(DataType type, List<String> shapes) {
        return switch (type.family()) {
            case TEXT ->
                ALPHABETS.stream()
                        .flatMap(alphabet -> shapes.stream().map(shape -> filled(type, shape, alphabet)))
                        .toList();
            case JSON ->
                shapes.stream().map(shape -> filled(type, shape, LETTERS)).toList();
            case DECIMAL -> List.of(filled(type, FILLER, DIGIT_PAIRS), filled(type, "0." + FILLER, DIGITS));
            case BYTES -> List.of(filled(type, "\\x" + FILLER, new RandomText("left(md5(g::text), 2)", "", 1)));
            case RANGE -> List.of(filled(type, "[0,1" + FILLER + "]", DIGIT_PAIRS));
            case ARRAY -> arrays(type, requireNonNull(type.element()));
            // Beside the shapes, these suit tsvector, ltree, bit strings and row types of one text.
            default ->
                Stream.concat(
                                shapes.stream().map(shape -> filled(type, shape, LETTERS)),
                                Stream.of(
                                        filled(type, FILLER, LETTERS),
                                        filled(type, FILLER, new RandomText("left(md5(g::text), 8)", " ", 9)),
                                        filled(type, FILLER, new RandomText("left(md5(g::text), 8)", ".", 9)),
                                        filled(type, FILLER, new RandomText("hashint4(g)::bit(32)::text", "", 4)),
                                        filled(type, "(" + FILLER + ")", LETTERS)))
                        .toList();
        };
    }

    /** Returns arrays of a few long elements, and an array of many short ones. */
    private static List<LongValue> arrays(DataType type, DataType element) {
        List<LongValue> arrays = new ArrayList<>();
        if (element.family() == DataType.Family.TEXT
                || element.family() == DataType.Family.BYTES
                || element.family() == DataType.Family.DECIMAL) {
            for (LongValue value : of(element, List.of(FILLER))) {
                arrays.add(new LongValue(
                        value.maxLength(),
                        value.bytesPerUnit(),
                        length -> "CAST(array_fill(%s, ARRAY[5]) AS %s)"
                                .formatted(value.sql().apply(length), type.sql())));
            }
        }
        String unit =
                switch (element.family()) {
                    case UUID -> "md5(g::text)";
                    case DATE, TIMESTAMP, TIMESTAMP_WITH_ZONE -> "(date '2000-01-01' + " + RANDOM + " % 30000)::text";
                    case INTEGER, DECIMAL, FLOAT, TEXT, BYTES, JSON, INTERVAL -> "(" + RANDOM + " % 30000)::text";
                    // Equal elements compress well, so it takes many more of them.
                    default -> {
                        String one = PlainValues.array(List.of(PlainValues.nth(element, 1)));
                        String bare = one.substring(1, one.length() - 1);
                        yield "repeat(%s, 40) || %s".formatted(Quoting.literal(bare + ","), Quoting.literal(bare));
                    }
                };
        arrays.add(filled(type, "{" + FILLER + "}", new RandomText(unit, ",", 4)));
        return arrays;
    }

    private static LongValue filled(DataType type, String shape, RandomText randomText) {
        int place = shape.indexOf(FILLER);
        String before = shape.substring(0, place);
        String after = shape.substring(place + FILLER.length());
        boolean text = type.family() == DataType.Family.TEXT;
        Integer declared = type.length();
        int room = text && declared != null ? declared - before.length() - after.length() : LENGTH;
        return new LongValue(Math.min(LENGTH, room), randomText.bytesPerUnit(), length -> {
            String sql = (before.isEmpty() ? "" : Quoting.literal(before) + " || ")
                    + randomText.sql(length)
                    + (after.isEmpty() ? "" : " || " + Quoting.literal(after));
            return text ? sql : "CAST(" + sql + " AS " + type.sql() + ")";
        });
    }

    private static RandomText characters(int first, int count, int bytes) {
        return new RandomText("chr(" + first + " + " + RANDOM + " % " + count + ")", "", bytes);
    }
}
