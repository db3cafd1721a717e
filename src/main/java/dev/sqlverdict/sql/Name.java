package dev.sqlverdict.sql;

import java.util.Comparator;

/** A schema and an object's name, as the catalog stores them. The schema is empty if the engine has none. */
public record Name(String schema, String name) implements Comparable<Name> {
    public String sql() {
        return (schema.isEmpty() ? "" : Quoting.identifier(schema) + ".") + Quoting.identifier(name);
    }

    @Override
    public int compareTo(Name other) {
        return Comparator.comparing(Name::schema).thenComparing(Name::name).compare(this, other);
    }

    @Override
    public String toString() {
        return sql();
    }
}
