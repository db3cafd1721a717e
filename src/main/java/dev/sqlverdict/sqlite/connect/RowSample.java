package dev.sqlverdict.sqlite.connect;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Draws a repeatable random sample of a query's rows, in the order in which the query returns them. */
public final class RowSample {
    private RowSample() {}

    /** Each row gets the same chance. A value is null, or has the Java type of its storage class. */
    public static List<List<@Nullable Object>> of(SqliteConnection database, String query, double chance) {
        Random random = new Random(1);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        database.runInterruptibly(
                query, Integer.MAX_VALUE, () -> true, row -> random.nextDouble() >= chance || rows.add(values(row)));
        return rows;
    }

    /** SQLite's order under the BINARY collation, for numbers and texts. */
    public static int compare(Object left, Object right) {
        if (left instanceof Number first && right instanceof Number second) {
            return Double.compare(first.doubleValue(), second.doubleValue());
        }
        return left instanceof Number
                ? -1
                : right instanceof Number ? 1 : left.toString().compareTo(right.toString());
    }

    /** A number without an exponent, or a text as it is. */
    public static String text(Object value) {
        return value instanceof Double real && Double.isFinite(real)
                ? BigDecimal.valueOf(real).toPlainString()
                : value.toString();
    }

    private static List<@Nullable Object> values(ResultSet row) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>();
        for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            values.add(row.getObject(column));
        }
        return values;
    }
}
