package dev.sqlverdict.app.bench;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.math.BigIntegerMath;
import dev.sqlverdict.evidence.FigureFormat;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Compares two series case by case. Repeats of one case are not independent, so each case counts once. */
record SignTest(int wins, int losses) {
    private static final double LEVEL = 0.05;

    static SignTest of(BenchSeries one, BenchSeries other, List<String> cases) {
        ImmutableMultiset<Integer> signs = cases.stream()
                .map(name -> Long.signum(one.passes(name) - other.passes(name)))
                .collect(ImmutableMultiset.toImmutableMultiset());
        return new SignTest(signs.count(1), signs.count(-1));
    }

    /** Returns the two-sided p-value: the chance of a split at least this uneven if neither series is better. */
    double p() {
        int differing = wins + losses;
        BigInteger tail = IntStream.rangeClosed(0, Math.min(wins, losses))
                .mapToObj(fewer -> BigIntegerMath.binomial(differing, fewer))
                .reduce(BigInteger.ZERO, BigInteger::add);
        BigDecimal all = new BigDecimal(BigInteger.ONE.shiftLeft(differing));
        return Math.min(
                1, 2 * new BigDecimal(tail).divide(all, MathContext.DECIMAL64).doubleValue());
    }

    String inWords() {
        if (wins + losses == 0) {
            return "the same on every case";
        }
        double p = p();
        return "better on " + FigureFormat.count(wins, "case", "cases") + " and worse on " + losses
                + (p < LEVEL ? ", which is unlikely to be chance" : ", which could be chance")
                + " (sign test, " + (p < 0.001 ? "p < 0.001" : String.format(Locale.ROOT, "p = %.3f", p)) + ")";
    }
}
