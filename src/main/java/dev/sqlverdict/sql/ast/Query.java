package dev.sqlverdict.sql.ast;

import java.util.List;

/** Anything that can be the body of a WITH or of a CTE: a SELECT, VALUES, a set operation, or a write with its RETURNING. */
public sealed interface Query extends Node permits Select, SetOperation, With, ValuesList, Dml {
    List<Field> fields();

    /** What is left without the WITH clause. */
    default Query withoutCtes() {
        return this instanceof With with ? with.body().withoutCtes() : this;
    }

    List<String> names();

    Page page();

    Query withPage(Page page);

    /** With its first result columns renamed. */
    Query named(List<String> names);
}
