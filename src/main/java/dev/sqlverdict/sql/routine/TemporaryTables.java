package dev.sqlverdict.sql.routine;

import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Command;
import dev.sqlverdict.sql.ast.CreateHeader;
import dev.sqlverdict.sql.ast.TableName;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The temporary tables that some code makes, and which of them its next call in the same transaction would find in its way. */
public final class TemporaryTables {
    private final Set<String> made = new HashSet<>();
    private final Set<String> dropped = new HashSet<>();

    /** With the path on which each is made. */
    private final Map<String, String> leftOver = new HashMap<>();

    /** The table that the last command made only if it was missing, and did not fill. */
    private String reused = "";

    public Set<String> made() {
        return made;
    }

    public Set<String> leftOver() {
        return leftOver.keySet();
    }

    /** Takes note of the command. Returns whether it concerns only a temporary table that the code has made by then, or names as such. */
    boolean take(Phrase command, String path) {
        String emptiable = reused;
        reused = "";
        Optional<CreateHeader> created = SqlParser.createHeader(command.text(), Dialect.POSTGRESQL)
                .filter(header -> header.temporary() && header.kind() == CreateHeader.Kind.TABLE);
        if (created.isPresent()) {
            String table = created.get().name().name();
            made.add(table);
            if (!dropped.remove(table)) {
                leftOver.put(table, path);
            }
            reused = created.get().ifNotExists() && created.get().bodyText().isEmpty() ? table : "";
            return true;
        }
        boolean drops = command.has(0, "drop", "table");
        if (!drops && !command.has(0, "truncate")) {
            return Command.maintainedTable(SqlParser.statementOrOpaque(command.text(), Dialect.POSTGRESQL)
                            .root())
                    .filter(table -> table.schema() == null && includes(table))
                    .isPresent();
        }
        Phrase rest = command.from(command.has(1, "table") ? 2 : 1);
        rest = rest.from(rest.has(0, "if", "exists") ? 2 : 0);
        TableName table = RoutineCode.tableAt(rest, 0);
        if (drops) {
            dropped.add(table.name());
        }
        if (drops || table.name().equals(emptiable)) {
            leftOver.remove(table.name(), path);
        }
        return rest.size() == (table.schema() == null ? 1 : 3) && includes(table);
    }

    boolean includes(TableName table) {
        return table.schema() == null
                ? made.contains(table.name())
                : table.schema().equals("pg_temp");
    }
}
