package dev.sqlverdict.sql.parse;

import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Using;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses a FROM clause into a list of entries, each joined to those before it. */
record FromParser(TokenStream in, ExpressionParser expressions, QueryParser queries) {
    private static final String[] JOIN_WORDS = {"join", "inner", "cross", "left", "right", "full", "outer", "natural"};

    private static final Set<String> OUTER_JOINS = Set.of("LEFT", "RIGHT", "FULL");

    List<FromItem> entries() {
        List<FromItem> entries = new ArrayList<>();
        do {
            int start = in.position();
            FromItem first = entry();
            FromItem.Join join = entries.isEmpty() ? FromItem.Join.INNER : FromItem.Join.COMMA;
            // Joins group from the left, so parentheses around the first of them change nothing. SQLite's comma is
            // itself a join.
            if (first.body() instanceof FromItem.JoinGroup group
                    && first.relation().name().isEmpty()
                    && (entries.isEmpty() || !in.isSqlite())) {
                entries.add(in.spanning(start, group.entries().get(0).joined(join, List.of())));
                entries.addAll(group.entries().subList(1, group.entries().size()));
            } else {
                List<Expr> on = in.isSqlite() && !entries.isEmpty() ? condition() : List.of();
                entries.add(in.spanning(start, first.joined(on.isEmpty() ? join : FromItem.Join.INNER, on)));
            }
            while (in.peek().isAny(JOIN_WORDS)) {
                entries.add(in.spanned(this::join));
            }
        } while (in.accept(","));
        return List.copyOf(entries);
    }

    private FromItem join() {
        // SQLite takes the words in any order, and LEFT RIGHT for FULL.
        boolean natural = false;
        String kind = "";
        while (!in.accept("JOIN")) {
            natural |= in.sees("NATURAL");
            String word = in.acceptAny("INNER", "CROSS", "LEFT", "RIGHT", "FULL");
            if (word.isEmpty()) {
                in.require(in.accept("NATURAL") || in.accept("OUTER"));
            } else {
                in.require(kind.isEmpty() || OUTER_JOINS.containsAll(List.of(kind, word)));
                kind = kind.isEmpty() || kind.equals(word) ? word : "FULL";
            }
        }
        boolean cross = kind.equals("CROSS") && !in.isSqlite();
        FromItem entry = entry();
        if (!natural && !cross && !in.isSqlite() && in.peek().isAny(JOIN_WORDS)) {
            // In "a JOIN b JOIN c ON x ON y", the second join comes first.
            List<FromItem> group = new ArrayList<>(List.of(entry));
            while (in.peek().isAny(JOIN_WORDS)) {
                group.add(in.nested(() -> in.spanned(this::join)));
            }
            entry = aliased(new FromItem.JoinGroup(List.copyOf(group)), "", List.of());
        }
        List<Expr> on = natural ? List.of(new Using(List.of(), "")) : cross ? List.of() : condition();
        return entry.joined(kind.isEmpty() || cross ? FromItem.Join.INNER : FromItem.Join.valueOf(kind), on);
    }

    private List<Expr> condition() {
        if (in.accept("USING")) {
            in.require(in.sees("("));
            return List.of(new Using(in.names(), in.accept("AS") ? in.name() : ""));
        }
        List<Expr> on = in.sees("ON CONFLICT") ? List.of() : expressions.conditionAfter("ON");
        return on.stream().filter(conjunct -> !conjunct.equals(Constant.TRUE)).toList();
    }

    private FromItem entry() {
        boolean lateral = !in.isSqlite() && in.accept("LATERAL");
        int end = in.position();
        while (in.at(end + 1).is(".")) {
            end += 2;
        }
        FromItem entry;
        if (queries.seesSubquery()) {
            entry = aliased(queries.subquery(), alias(""), in.names());
        } else if (in.sees("(")) {
            List<FromItem> group = in.inParentheses(this::entries);
            // SQLite allows parentheses around a single entry.
            entry = group.size() == 1
                    ? aliased(
                            group.get(0).body(),
                            alias(group.get(0).relation().name()),
                            group.get(0).relation().columnNames())
                    : aliased(new FromItem.JoinGroup(group), alias(""), in.names());
        } else {
            entry = (in.at(end + 1).is("(") && !in.sees("ONLY")) || in.sees("ROWS FROM") ? function() : table();
        }
        return lateral ? entry.withBody(new FromItem.Lateral(entry.body())) : entry;
    }

    /** Parses a table with its alias and any TABLESAMPLE or index hint. */
    FromItem table() {
        TableName name = tableName();
        int nameEnd = in.position();
        String alias = alias(name.name());
        List<String> columns = in.position() > nameEnd ? in.names() : List.of();
        int suffix = in.position();
        if (in.accept("TABLESAMPLE")) {
            in.dottedName();
            in.next();
            if (in.accept("REPEATABLE")) {
                in.next();
            }
        } else if (in.acceptAny("INDEXED BY", "NOT INDEXED").equals("INDEXED BY")) {
            in.name();
        }
        return aliased(
                suffix == in.position()
                        ? name
                        : new TableName(name.schema(), name.name(), name.only(), in.opaqueFrom(suffix)),
                alias,
                columns);
    }

    /** Parses a table's name, with any ONLY. */
    TableName tableName() {
        return in.spanned(() -> {
            boolean only = !in.isSqlite() && in.accept("ONLY");
            TableName name = in.sees("(") ? in.inParentheses(in::tableName) : in.tableName();
            in.accept("*");
            return new TableName(name.schema(), name.name(), only, null);
        });
    }

    private FromItem function() {
        int start = in.position();
        Expr call;
        if (in.accept("ROWS FROM")) {
            in.next();
            call = in.opaqueFrom(start);
        } else {
            call = in.spanned(expressions.operands()::operand);
        }
        boolean ordinality = in.accept("WITH ORDINALITY");
        if (in.sees("AS (")) {
            in.next();
        }
        String alias = alias(
                call instanceof Call known ? known.simpleName() : in.at(start).name());
        int list = in.position();
        List<String> columns = in.sees("(") ? in.inParentheses(() -> in.list(this::columnDefinition)) : List.of();
        return aliased(new FromItem.TableFunction(call, ordinality, in.textFrom(list)), alias, columns);
    }

    private String columnDefinition() {
        String name = in.name();
        while (!in.atEnd() && !in.sees(",")) {
            in.next();
        }
        return name;
    }

    private String alias(String otherwise) {
        boolean bare = in.seesName()
                && !queries.seesClause()
                && !in.peek().isAny(JOIN_WORDS)
                && !in.peek().isAny("using", "tablesample", "set", "not")
                && !in.sees("INDEXED BY");
        return in.accept("AS") || bare ? in.name() : otherwise;
    }

    static FromItem aliased(Node body, String alias, List<String> columns) {
        return new FromItem(FromItem.Join.INNER, Relation.alias(alias, columns), body, List.of());
    }
}
