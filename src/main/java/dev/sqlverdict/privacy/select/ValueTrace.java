package dev.sqlverdict.privacy.select;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import dev.sqlverdict.sql.ast.Expr;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Records what a value is computed from.
 *
 * @param stored whether it is a column's unchanged value
 * @param enough the condition under which the number may be shown, or null if the value is always masked
 */
record ValueTrace(Set<Mark> marks, boolean stored, @Nullable Expr enough) {
    enum Mark {
        /** It depends on a source column or on rows, if only through a condition. */
        SOURCE,
        /** It is computed from cells. */
        CELL,
        /** It is computed from what a token stands for. */
        TOKEN,
        /** It is computed from a number of rows. */
        COUNT,
        /** It is computed from a constant that the agent chose. */
        GUESS,
        /** It combines such a constant with hidden data, so even its order, or being NULL, could confirm a guess. */
        PROBE
    }

    static final ValueTrace COLUMN = new ValueTrace(Set.of(Mark.SOURCE, Mark.CELL), true, null);
    static final ValueTrace TOKEN = new ValueTrace(Set.of(Mark.TOKEN), false, null);
    static final ValueTrace NEUTRAL = new ValueTrace(Set.of(), false, Expr.Constant.TRUE);
    static final ValueTrace GUESS = NEUTRAL.with(Mark.GUESS);

    /** Returns the trace of a value that is computed from all the parts. */
    static ValueTrace of(List<ValueTrace> parts) {
        List<Expr> conditions =
                parts.stream().map(ValueTrace::enough).filter(Objects::nonNull).toList();
        List<Expr> open = conditions.stream()
                .filter(each -> !each.equals(Expr.Constant.TRUE))
                .distinct()
                .toList();
        return new ValueTrace(
                parts.stream().flatMap(part -> part.marks.stream()).collect(toImmutableSet()),
                false,
                conditions.size() < parts.size() ? null : open.isEmpty() ? Expr.Constant.TRUE : Expr.and(open));
    }

    /** Returns the trace of a value that is one of the parts. */
    static ValueTrace oneOf(List<ValueTrace> parts) {
        ValueTrace all = of(parts);
        return new ValueTrace(all.marks, parts.stream().allMatch(ValueTrace::stored), all.enough);
    }

    boolean has(Mark mark) {
        return marks.contains(mark);
    }

    boolean isHidden() {
        return has(Mark.CELL) || has(Mark.TOKEN);
    }

    /** Whether the value combines something hidden with something that the agent knows. */
    boolean mixesHiddenWithKnown() {
        return (isHidden() && has(Mark.GUESS)) || (has(Mark.CELL) && has(Mark.COUNT));
    }

    ValueTrace with(Mark mark) {
        return new ValueTrace(
                ImmutableSet.<Mark>builder().addAll(marks).add(mark).build(), stored, enough);
    }

    ValueTrace shownIf(@Nullable Expr condition) {
        return new ValueTrace(marks, stored, condition);
    }

    /** Returns the trace of something that depends on this value but holds none of it, such as a comparison. */
    ValueTrace outcome() {
        return new ValueTrace(has(Mark.SOURCE) ? Set.of(Mark.SOURCE) : Set.of(), false, enough);
    }
}
