package dev.sqlverdict.evidence;

import java.util.Locale;

/** Formats times, factors, sizes and counts for people. */
public final class FigureFormat {
    private FigureFormat() {}

    public static String millis(double millis) {
        return millis >= 1000 ? rounded(millis / 1000) + " s" : rounded(millis) + " ms";
    }

    public static String factor(double factor) {
        return rounded(factor) + "x";
    }

    public static String bytes(long bytes) {
        double kilobytes = Math.abs(bytes) / 1024.0;
        return kilobytes < 1024
                ? Math.round(kilobytes) + " kB"
                : kilobytes < 1 << 20 ? rounded(kilobytes / 1024) + " MB" : rounded(kilobytes / (1 << 20)) + " GB";
    }

    public static String score(double score) {
        return rounded(score);
    }

    public static String count(long count, String one, String several) {
        return count + " " + (count == 1 ? one : several);
    }

    private static String rounded(double value) {
        return String.format(Locale.ROOT, value >= 10 ? "%.0f" : value >= 2 ? "%.1f" : "%.2f", value);
    }
}
