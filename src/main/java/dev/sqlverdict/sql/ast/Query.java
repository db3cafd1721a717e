package dev.sqlverdict.sql.ast;

import java.util.List;

/** A SELECT, VALUES, set operation or WITH, or a write, whose result is its RETURNING list. */
public sealed interface Query extends Node permits Select, SetOperation, With, ValuesList, Dml {
    List<Field> fields();

    /** Returns the query without its WITH clause. */
    default Query withoutCtes() {
        return this instanceof With with ? with.body().withoutCtes() : this;
    }

    List<String> names();

    Page page();

    Query withPage(Page page);

    /** Gives its first result columns these names. */
    Query named(List<String> names);
}
