package dev.sqlverdict.postgres.parameter;

import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.DataType.Family;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.Phrase;
import java.util.List;
import java.util.Optional;

/** An expression from a plan that reads only the mentions' columns, each of them qualified. */
record Expression(Phrase phrase, List<MarkedPlan.Mention> mentions) {
    static Phrase withoutCasts(Phrase phrase) {
        Phrase bare = phrase.unwrapped();
        boolean cast = bare.has(0, "(") && bare.has(1, "::") && !bare.contains("+") && !bare.contains("-");
        return cast ? withoutCasts(bare.inner(0)) : bare;
    }

    /** The first that it reads. */
    Table table() {
        return mentions.get(0).table();
    }

    /** The column that it is. A plan casts a varchar to text. */
    Optional<Column> column() {
        Phrase bare = phrase.unwrapped();
        return column(bare.size() == 3 && bare.has(1, "::", "text") ? bare.inner(0) : bare);
    }

    /** Whether it is a column of the family, with or without casts. */
    boolean is(Family family) {
        return column(withoutCasts(phrase))
                .filter(column -> column.type().family() == family)
                .isPresent();
    }

    boolean isStatusLike() {
        return column().filter(column -> column.isStatusLike(table())).isPresent();
    }

    private Optional<Column> column(Phrase bare) {
        return bare.size() == 3 && bare.has(1, ".")
                ? table().column(bare.token(2).name())
                : Optional.empty();
    }
}
