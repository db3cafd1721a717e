package dev.sqlverdict.postgres.copy.structure;

import com.google.common.base.Strings;
import dev.sqlverdict.analysis.References;
import dev.sqlverdict.postgres.copy.structure.NameMention.Use;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.SqlWords;
import dev.sqlverdict.sql.ast.Command;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.ast.TableName;
import dev.sqlverdict.sql.ast.Window;
import dev.sqlverdict.sql.routine.RoutineBody;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the names that a statement or routine refers to. In unparsed syntax, any word may name any object. */
final class NameMentions {
    private final Set<NameMention> found = new LinkedHashSet<>();

    private NameMentions() {}

    static Set<NameMention> in(String code) {
        NameMentions mentions = new NameMentions();
        RoutineBody body = RoutineBody.of(code);
        for (SqlTree statement : body.statements()) {
            Node root = statement.root();
            SqlWords words = SqlWords.of(statement.sql());
            mentions.addWords(words);
            // A command without parts, such as DROP INDEX, consists of names.
            if (root instanceof Expr.Opaque
                    || (root instanceof Command && root.children().isEmpty())) {
                mentions.addUnparsed(words, true);
            } else {
                mentions.addTree(root);
            }
        }
        body.declarations()
                .forEach(variable -> mentions.add(SqlWords.of(variable).names(), Use.DECLARED));
        return mentions.found;
    }

    private void addTree(Node root) {
        References.tableNames(root).forEach(table -> add(table, Use.READ));
        add(References.functions(root), Use.CALLED);
        for (Node node : root.all(Node.class)) {
            if (node instanceof Dml write) {
                TableName target = write.target().tableName().orElseThrow();
                addWrite(name(target), write.hasAction(Dml.Verb.DELETE), Set.copyOf(write.assignedColumns()));
            } else if (node instanceof Command.CreateIndex index && index.name() != null) {
                // The sandbox needs any object that already has the new object's name.
                add(new TableName(index.table().tableName().orElseThrow().schema(), index.name()), Use.INDEX);
            } else if (node instanceof Command.CreateAs created) {
                add(created.name(), Use.READ);
            } else if (node instanceof Command.IndexKey key) {
                add(SqlWords.of(Strings.nullToEmpty(key.collation())).names(), Use.COLLATION);
            } else if (node instanceof Expr.Cast cast) {
                add(SqlWords.of(cast.type()).names(), Use.TYPE);
            } else if (node instanceof Expr.Constant constant) {
                // The type of a typed literal, or what follows COLLATE.
                add(SqlWords.of(constant.sql()).names(), Use.TYPE, Use.COLLATION);
            } else if (node instanceof Window window) {
                addUnparsed(SqlWords.of(window.frame()), false);
            } else if (node instanceof Expr.Opaque opaque) {
                addUnparsed(SqlWords.of(opaque.sql()), false);
            }
        }
    }

    private void addUnparsed(SqlWords words, boolean wholeStatement) {
        add(words.names(), Use.CALLED, Use.TYPE, Use.COLLATION);
        if (wholeStatement || words.hasAny("select", "table")) {
            add(words.names(), Use.READ, Use.INDEX);
        }
        // In DDL these verbs name events, as in ON DELETE CASCADE.
        if (wholeStatement
                && words.hasAny("insert", "update", "delete", "merge")
                && !words.startsWithAny("create", "alter", "grant", "revoke")) {
            Set<String> columns = words.hasAny("update") ? words.bareNames() : Set.of();
            words.names().forEach(name -> addWrite(name, words.hasAny("delete"), columns));
        }
    }

    /** Adds names that the tree drops or respells: operators, operator classes, column types and names in strings. */
    private void addWords(SqlWords words) {
        add(words.names(), Use.ANYWHERE);
        add(words.operators(), Use.OPERATOR);
        for (String string : words.strings()) {
            List<Name> parts = SqlWords.of(string).names();
            boolean oneName = parts.size() == 1
                    || (parts.size() == 2 && !parts.get(1).schema().isEmpty());
            if (oneName) {
                List<Name> name = parts.subList(parts.size() - 1, parts.size());
                add(name, Use.QUOTED, words.hasAny("regclass", "to_regclass") ? Use.READ : Use.QUOTED);
            }
        }
    }

    private void addWrite(Name table, boolean deletes, Set<String> assigned) {
        found.add(new NameMention(Use.WRITTEN, table, deletes, assigned));
    }

    private void add(TableName table, Use use) {
        add(List.of(name(table)), use);
    }

    private void add(Collection<Name> names, Use... uses) {
        for (Use use : uses) {
            names.forEach(name -> found.add(new NameMention(use, name, false, Set.of())));
        }
    }

    private static Name name(TableName table) {
        return new Name(Strings.nullToEmpty(table.schema()), table.name());
    }
}
