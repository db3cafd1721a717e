package dev.sqlverdict.generate.bulk;

import dev.sqlverdict.analysis.UsedTerms;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.DataType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Chooses the domain of a column that is no foreign key: invented values, narrowed to what its checks allow. */
final class Vocabularies {
    private static final int PROBES = 200;
    private static final int YEAR_DAYS = 365;

    private final Examples examples;
    private final Instant now;

    Vocabularies(Examples examples, Instant now) {
        this.examples = examples;
        this.now = now;
    }

    /** Returns the length of the column's average text, which is its stored width less the header. */
    static int textWidth(ColumnShape shape) {
        return shape.width() - (shape.width() > Byte.MAX_VALUE ? Integer.BYTES : 1);
    }

    /** @param conditions the workload's conditions that read only this column */
    Vocabulary natural(Column column, ColumnShape shape, List<Rule> conditions) {
        DataType type = column.type();
        if (!Axis.fits(type)) {
            return Vocabulary.invented(type, shape.distinct(), textWidth(shape));
        }
        List<String> known = shape.bounds().isEmpty()
                ? shape.common().stream()
                        .flatMap(common -> Stream.concat(Stream.ofNullable(common.value()), common.between().stream()))
                        .toList()
                : shape.bounds();
        List<BigDecimal> bounds = Axis.numbers(type, known).stream().sorted().toList();
        if (bounds.size() < 2) {
            bounds = ends(type, shape, conditions);
        }
        Axis axis = Axis.of(type, bounds.get(0), bounds.get(bounds.size() - 1), shape.distinct());
        List<Long> positions = bounds.stream().map(axis::position).toList();
        return Vocabulary.along(axis, axis.lowest(), axis.highest(), positions);
    }

    /** Narrows the domain to values that pass the checks and raise no error in the workload's conditions. */
    Vocabulary allowed(Vocabulary natural, Column column, ColumnShape shape, List<Rule> checks, List<Rule> conditions) {
        List<String> probes = natural.probes(PROBES);
        List<Rule> rules = new ArrayList<>(checks);
        if (column.type().family() == DataType.Family.OTHER || column.type().element() != null) {
            rules.add(Rule.valid(column));
        }
        conditions.stream()
                .filter(condition -> natural.axis() == null)
                .map(Rule::raisesNoError)
                .filter(harmless -> !examples.allPass(harmless, probes) && examples.allPass(harmless, List.of()))
                .forEach(rules::add);
        Rule rule = Rule.all(rules);
        if (rules.isEmpty() || examples.allPass(rule, probes)) {
            return natural;
        }
        Axis axis = natural.axis();
        return axis == null
                ? examples.vocabulary(rule, shape.distinct(), textWidth(shape))
                : narrowed(natural, axis, rule, probes);
    }

    private Vocabulary narrowed(Vocabulary natural, Axis axis, Rule rule, List<String> probes) {
        List<String> values = new ArrayList<>(probes);
        values.addAll(examples.suggestions(rule, rule.columns().get(0)));
        List<String> tried = Axis.numbers(axis.type(), values).stream()
                .map(axis::position)
                .distinct()
                .sorted()
                .map(axis::text)
                .toList();
        List<String> passing = examples.thosePassing(rule, tried);
        if (passing.isEmpty()) {
            return Vocabulary.of(passing);
        }
        List<BigDecimal> numbers = Axis.numbers(axis.type(), passing);
        long lowest = axis.position(numbers.get(0));
        long highest = axis.position(numbers.get(numbers.size() - 1));
        List<Long> bounds =
                new ArrayList<>(natural.bounds().subList(1, natural.bounds().size() - 1));
        bounds.removeIf(bound -> bound <= lowest || bound >= highest);
        bounds.add(0, lowest);
        bounds.add(highest);
        Vocabulary narrowed = Vocabulary.along(axis, lowest, highest, bounds);
        return examples.allPass(rule, narrowed.probes(PROBES)) ? narrowed : Vocabulary.of(passing);
    }

    /** Guesses a range without statistics. Moments lie around the workload's constants, or else in the last year. */
    private List<BigDecimal> ends(DataType type, ColumnShape shape, List<Rule> conditions) {
        LongSummaryStatistics constants = conditions.stream()
                .flatMap(condition -> UsedTerms.in(condition.tree()).literals().stream())
                .flatMap(literal -> Axis.number(type, literal).stream())
                .mapToLong(BigDecimal::longValue)
                .summaryStatistics();
        long day = type.family() == DataType.Family.DATE ? 1 : Axis.DAY;
        long today = now.getEpochSecond() / Axis.DAY * day;
        LongStream ends =
                switch (type.family()) {
                    case TIME -> LongStream.of(0, Axis.DAY - 1);
                    case DATE, TIMESTAMP, TIMESTAMP_WITH_ZONE ->
                        constants.getCount() == 0
                                ? LongStream.of(today - YEAR_DAYS * day, today + day)
                                : LongStream.of(constants.getMin() - YEAR_DAYS * day, constants.getMax() + 30 * day);
                    default -> LongStream.of(1, Math.max(1, shape.distinct()));
                };
        return ends.mapToObj(BigDecimal::valueOf).toList();
    }
}
