package dev.sqlverdict.workload;

import com.google.common.graph.Traverser;
import dev.sqlverdict.analysis.References;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.SetOperation;
import dev.sqlverdict.sql.ast.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The tables, views and functions that a statement reads rows from or writes to, by its text alone. */
record StatementRelations(Node statement) {
    /** Returns the name of the outermost relation. */
    Optional<String> first() {
        Set<TableName> tables = References.tableNames(statement);
        Node main = statement instanceof Query query ? query.withoutCtes() : statement;
        while (main instanceof SetOperation operation) {
            main = operation.left();
        }
        for (Node node : Traverser.forTree(Node::children).breadthFirst(List.of(main, statement))) {
            Optional<TableName> name = node instanceof TableName table
                    ? Optional.of(new TableName(table.schema(), table.name())).filter(tables::contains)
                    : node instanceof FromItem.TableFunction ? functions(node).findFirst() : Optional.empty();
            if (name.isPresent()) {
                return name.map(TableName::name);
            }
        }
        return Optional.empty();
    }

    /** Whether it reads more than the system catalog. A statement that cannot be parsed is judged by its words. */
    boolean holdUserData() {
        if (statement instanceof Opaque unknown) {
            return !Collections.disjoint(unknown.names(), Set.of("from", "into", "update"))
                    && unknown.names().stream().noneMatch(StatementRelations::belongsToCatalog);
        }
        Set<TableName> tables = References.tableNames(statement);
        return tables.isEmpty()
                ? functions(statement).findAny().isPresent()
                        && functions(statement).noneMatch(StatementRelations::isCatalog)
                : !tables.stream().allMatch(StatementRelations::isCatalog);
    }

    private static Stream<TableName> functions(Node node) {
        return node.all(FromItem.TableFunction.class).stream()
                .flatMap(function ->
                        function.call().all(Expr.Call.class).stream().limit(1))
                .map(call -> new TableName(call.schema(), call.simpleName()));
    }

    private static boolean isCatalog(TableName relation) {
        return belongsToCatalog(Objects.requireNonNullElse(relation.schema(), relation.name()));
    }

    private static boolean belongsToCatalog(String name) {
        return name.equals("information_schema") || name.startsWith("pg_");
    }
}
