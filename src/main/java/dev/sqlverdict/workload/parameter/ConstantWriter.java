package dev.sqlverdict.workload.parameter;

import dev.sqlverdict.catalog.DataType.Family;
import dev.sqlverdict.sql.Quoting;
import java.util.regex.Pattern;

/** Writes values from the data as SQL constants. */
final class ConstantWriter {

    private static final Pattern UNSIGNED_NUMBER = Pattern.compile("\\d+(\\.\\d+)?");

    private ConstantWriter() {}

    /** A string, which takes the type that its place asks for, unless it is plainly a number. */
    static String of(String value, Family family) {
        return family.isNumber() && UNSIGNED_NUMBER.matcher(value).matches() ? value : Quoting.literal(value);
    }
}
