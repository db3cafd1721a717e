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
record Trace(Set<Mark> marks, boolean stored, @Nullable Expr enough) {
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

    static final Trace COLUMN = new Trace(Set.of(Mark.SOURCE, Mark.CELL), true, null);
    static final Trace TOKEN = new Trace(Set.of(Mark.TOKEN), false, null);
    static final Trace NEUTRAL = new Trace(Set.of(), false, Expr.Constant.TRUE);
    static final Trace GUESS = NEUTRAL.with(Mark.GUESS);

    /** Returns the trace of a value that is computed from all the parts. */
    static Trace of(List<Trace> parts) {
        List<Expr> conditions =
                parts.stream().map(Trace::enough).filter(Objects::nonNull).toList();
        List<Expr> open = conditions.stream()
                .filter(each -> !each.equals(Expr.Constant.TRUE))
                .distinct()
                .toList();
        return new Trace(
                parts.stream().flatMap(part -> part.marks.stream()).collect(toImmutableSet()),
                false,
                conditions.size() < parts.size() ? null : open.isEmpty() ? Expr.Constant.TRUE : Expr.and(open));
    }

    /** Returns the trace of a value that is one of the parts. */
    static Trace oneOf(List<Trace> parts) {
        Trace all = of(parts);
        return new Trace(all.marks, parts.stream().allMatch(Trace::stored), all.enough);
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

    Trace with(Mark mark) {
        return new Trace(ImmutableSet.<Mark>builder().addAll(marks).add(mark).build(), stored, enough);
    }

    Trace shownIf(@Nullable Expr condition) {
        return new Trace(marks, stored, condition);
    }

    /** Returns the trace of something that depends on this value but holds none of it, such as a comparison. */
    Trace outcome() {
        return new Trace(has(Mark.SOURCE) ? Set.of(Mark.SOURCE) : Set.of(), false, enough);
    }
}
