package dev.sqlverdict.report.page;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A logarithmic axis of milliseconds, from one power of ten to another. */
public record LogScale(int from, int to) {
    private static final double LEAST = 0.001;

    public static LogScale over(List<Double> millis) {
        int from = (int) Math.floor(log(Collections.min(millis)));
        return new LogScale(from, Math.max(from + 1, (int) Math.ceil(log(Collections.max(millis)))));
    }

    /** Returns the position on the axis, as an SVG length. */
    public String place(double millis) {
        return percent((log(millis) - from) / (to - from));
    }

    public List<Double> ticks() {
        return IntStream.rangeClosed(from, to)
                .mapToObj(power -> Math.pow(10, power))
                .toList();
    }

    public static String tick(double millis) {
        return millis >= 1000
                ? whole(millis / 1000) + " s"
                : BigDecimal.valueOf(millis).stripTrailingZeros().toPlainString() + " ms";
    }

    public static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    public static String whole(double number) {
        return String.format(Locale.ROOT, "%,.0f", number);
    }

    private static double log(double millis) {
        return Math.log10(Math.max(LEAST, millis));
    }
}
