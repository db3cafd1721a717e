package dev.sqlverdict.generate.bulk;

import static java.math.BigDecimal.ONE;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.NavigableSet;

/**
 * Cuts an axis into cells whose ends do not depend on the values in them.
 *
 * @param unit the step between two values that a reader would tell apart
 */
record ValueGrid(BigDecimal unit) {
    /** The smallest width of a cell in units, unless a constant splits it. */
    private static final int LEAST = 10;

    /** Up to this many units from the origin, all cells have the smallest width. */
    private static final int LINEAR = 100;

    /** Cells grow by about a tenth. The odd factor keeps their ends off round numbers, which real values often are. */
    private static final double GROWTH = 1.1037;

    private static final MathContext DIGITS = new MathContext(7);
    private static final double LARGEST = 1e300;

    /** A half-open interval, which excludes {@code to}. */
    record Interval(BigDecimal from, BigDecimal to) {
        BigDecimal width() {
            return to.subtract(from);
        }

        /** The part between the nearest cuts that holds the number. */
        Interval cut(NavigableSet<BigDecimal> cuts, BigDecimal number) {
            return new Interval(
                    from.max(requireNonNullElse(cuts.floor(number), from)).stripTrailingZeros(),
                    to.min(requireNonNullElse(cuts.higher(number), to)).stripTrailingZeros());
        }
    }

    /** Returns a width for even cells: the unit times the largest power of ten that stays within the wanted width. */
    BigDecimal width(BigDecimal wanted) {
        BigDecimal units = wanted.divide(unit, DIGITS).max(BigDecimal.valueOf(LEAST));
        return unit.movePointRight(units.precision() - units.scale() - 1);
    }

    static Interval even(BigDecimal number, BigDecimal width) {
        BigDecimal from = number.divide(width, 0, RoundingMode.FLOOR).multiply(width);
        return new Interval(from, from.add(width));
    }

    /** Returns the number's cell in a grid whose cells grow with their distance from the origin. */
    Interval growing(BigDecimal number, BigDecimal origin) {
        BigDecimal units = number.subtract(origin).divide(unit, 0, RoundingMode.FLOOR);
        Interval cell = growing(units.abs().min(BigDecimal.valueOf(LARGEST)));
        Interval signed = units.signum() < 0 ? new Interval(ONE.subtract(cell.to()), ONE.subtract(cell.from())) : cell;
        return new Interval(
                origin.add(signed.from().multiply(unit)), origin.add(signed.to().multiply(unit)));
    }

    private static Interval growing(BigDecimal units) {
        if (units.doubleValue() < LINEAR) {
            return even(units, BigDecimal.valueOf(LEAST));
        }
        int step = Math.max(0, (int) (Math.log(units.doubleValue() / LINEAR) / Math.log(GROWTH)) - 1);
        while (end(step + 1).compareTo(units) <= 0) {
            step++;
        }
        return new Interval(end(step), end(step + 1));
    }

    private static BigDecimal end(int step) {
        return new BigDecimal(LINEAR * StrictMath.pow(GROWTH, step), DIGITS).setScale(0, RoundingMode.HALF_UP);
    }
}
