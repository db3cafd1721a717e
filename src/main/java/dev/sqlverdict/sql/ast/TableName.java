package dev.sqlverdict.sql.ast;

import com.google.common.base.Strings;
import dev.sqlverdict.sql.Name;
import org.jspecify.annotations.Nullable;

/**
 * A table, view or CTE as a statement names it. The binder leaves one only if it finds no such relation.
 *
 * @param only whether it says ONLY
 * @param suffix what follows the alias: TABLESAMPLE, or SQLite's INDEXED BY and NOT INDEXED
 */
public record TableName(@Nullable String schema, String name, boolean only, Expr.@Nullable Opaque suffix)
        implements Node {
    public TableName(@Nullable String schema, String name) {
        this(schema, name, false, null);
    }

    /** Whether it has no ONLY, TABLESAMPLE or index hint. */
    public boolean isPlain() {
        return !only && suffix == null;
    }

    public String sql() {
        return new Name(Strings.nullToEmpty(schema), name).sql();
    }
}
