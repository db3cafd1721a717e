package dev.sqlverdict.workload;

import dev.sqlverdict.sql.Phrase;
import java.util.List;

/** Follows the search path through a file's statements. No schemas stands for the source's own path. */
final class SearchPath {
    private List<String> session = List.of();
    private List<String> current = List.of();

    List<String> current() {
        return current;
    }

    /** Returns whether the statement sets the path. */
    boolean follow(Phrase statement) {
        boolean local = statement.has(1, "local");
        Phrase setting = statement.from(local || statement.has(1, "session") ? 2 : 1);
        boolean named = setting.token(0).name().equals("search_path");
        List<Phrase> arguments = statement.inner(statement.size() - 1).split(",");
        if (statement.has(0, "set") && (named || setting.has(0, "schema"))) {
            set(setting.from(named ? 2 : 1), local);
        } else if (statement.token(0).isAny("reset", "discard") && (named || setting.has(0, "all"))) {
            set(Phrase.of("default"), false);
        } else if (statement.has(0, "select")
                && statement.size() <= 5
                && statement.has(statement.size() - 2, "set_config")
                && arguments.size() == 3
                && arguments.get(0).token(0).value().equals("search_path")) {
            set(
                    Phrase.of(arguments
                            .get(1)
                            .token(0)
                            .value()
                            .replace("\"$user\"", "$user")
                            .replace("$user", "\"$user\"")),
                    arguments.get(2).has(0, "true"));
        } else {
            if (endsTransaction(statement)) {
                current = session;
            }
            return false;
        }
        return true;
    }

    static boolean endsTransaction(Phrase statement) {
        return statement.token(0).isAny("commit", "rollback", "end", "abort") && !statement.contains("to");
    }

    private void set(Phrase schemas, boolean local) {
        List<String> names = schemas.split(",").stream()
                .map(schema -> schema.token(0).isName()
                        ? schema.token(0).name()
                        : schema.token(0).value())
                .filter(name -> !name.isEmpty())
                .toList();
        current = schemas.has(0, "default") ? List.of() : names.isEmpty() ? List.of("pg_catalog") : names;
        session = local ? session : current;
    }
}
