package dev.sqlverdict.privacy;

import com.google.common.base.Strings;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import dev.sqlverdict.analysis.References;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.Expr.Using;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.ast.TableName;
import dev.sqlverdict.sql.parse.SqlParser;
import dev.sqlverdict.sql.routine.RoutineBody;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Lists the objects that a statement names, directly or through views and routines.
 *
 * @param routines the definitions of the routines
 * @param words the names in all those texts that may be columns
 */
public record MentionedObjects(List<Table> tables, List<String> routines, Set<String> words) {
    /** Goes by names alone, so it may find more than the statement uses. */
    public static MentionedObjects of(String sql, Catalog catalog, ListMultimap<Name, String> routines) {
        ListMultimap<String, Table> tablesByName =
                Multimaps.index(catalog.tables().values(), table -> table.name().name());
        ListMultimap<String, Name> routinesByName = Multimaps.index(routines.keySet(), Name::name);
        List<Table> tables = new ArrayList<>();
        List<String> definitions = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        Set<String> words = new HashSet<>();
        Deque<SqlTree> unread = new ArrayDeque<>(List.of(SqlParser.statementOrOpaque(sql, catalog.dialect())));
        while (!unread.isEmpty()) {
            Node root = unread.remove().root();
            words.addAll(References.possibleNames(root));
            root.all(ColumnName.class).forEach(column -> words.add(column.name()));
            root.all(Using.class).forEach(using -> words.addAll(using.columns()));
            for (String name : objectNames(root)) {
                if (seen.add(name)) {
                    for (Table table : tablesByName.get(name)) {
                        tables.add(table);
                        unread.add(SqlParser.statementOrOpaque(
                                Strings.nullToEmpty(table.definition()), catalog.dialect()));
                    }
                    for (Name routine : routinesByName.get(name)) {
                        definitions.addAll(routines.get(routine));
                        routines.get(routine)
                                .forEach(definition ->
                                        unread.addAll(RoutineBody.of(definition).statements()));
                    }
                }
            }
        }
        return new MentionedObjects(List.copyOf(tables), List.copyOf(definitions), Set.copyOf(words));
    }

    private static List<String> objectNames(Node root) {
        return Streams.concat(
                        References.tableNames(root).stream().map(TableName::name),
                        References.functions(root).stream().map(Name::name),
                        References.possibleNames(root).stream())
                .toList();
    }
}
