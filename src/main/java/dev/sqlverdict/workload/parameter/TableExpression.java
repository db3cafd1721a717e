package dev.sqlverdict.workload.parameter;

import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Field;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.Types;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An expression over one row of each of some tables, with its columns qualified by their aliases. */
public record TableExpression(Expr expr, List<AliasedTable> tables) {
    /** One use of a table, under an alias that no other in the statement has. */
    public record AliasedTable(String alias, Table table) {
        /** Returns the table as an entry of FROM. */
        public String sql() {
            return table.name().sql() + " " + alias;
        }

        Ref column(Field field) {
            return new Ref(Relation.alias(alias, List.of()), field, true);
        }

        /** A table's own hash would read all its statistics. */
        @Override
        public int hashCode() {
            return alias.hashCode();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof AliasedTable aliased && alias.equals(aliased.alias);
        }
    }

    /** Returns the first table that the expression reads. */
    public Table table() {
        return tables.get(0).table();
    }

    /** Returns the column that the expression is, ignoring a cast from text to text as in a view's definition. */
    public Optional<Column> column() {
        Expr bare = expr instanceof Cast cast && Types.isText(Types.of(cast)) && Types.isText(Types.of(cast.operand()))
                ? cast.operand()
                : expr;
        return bare instanceof Ref ref ? table().column(ref.name()) : Optional.empty();
    }

    /** Another expression over the same tables. */
    public TableExpression with(Expr other) {
        return new TableExpression(other, tables);
    }
}
