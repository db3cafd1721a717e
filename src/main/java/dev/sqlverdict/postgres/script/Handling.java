package dev.sqlverdict.postgres.script;

import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;

/** What becomes of a script's statement in a database that has none of its roles, tablespaces or neighbours. */
enum Handling {
    RUN,
    COPY,
    /** Needs a superuser. */
    ADMINISTER,
    /** Has no bearing on results or plans, and may name what does not exist here. */
    PASS_OVER,
    SET,
    SET_FOR_DATABASE,
    CREATE_SCHEMA,
    CREATE_POLICY;

    private static final String[] SERVER_OBJECTS = {
        "database", "role", "user", "group", "tablespace", "publication", "subscription", "event", "system", "owned"
    };

    static Handling of(Phrase statement) {
        Token verb = statement.token(0);
        Token object = statement.token(1);
        int size = statement.size();
        if (statement.has(0, "alter", "database") && statement.has(3, "set") && !statement.has(4, "tablespace")) {
            return SET_FOR_DATABASE;
        }
        boolean defines = verb.isAny("create", "alter", "drop");
        if (verb.isAny("grant", "revoke", "reassign", "comment", "security")
                || (defines && object.isAny(SERVER_OBJECTS))
                || (verb.is("alter") && statement.has(size - 3, "set", "tablespace") && !statement.contains(","))
                || statement.has(0, "alter", "default", "privileges")
                || (verb.is("alter") && statement.has(size - 3, "owner", "to") && !statement.contains("rename"))
                || (verb.isAny("set", "reset")
                        && (statement.contains("authorization") || statement.contains("role")))) {
            return PASS_OVER;
        }
        if ((defines && object.is("extension"))
                || (statement.has(0, "alter", "table") && statement.has(size - 2, "trigger", "all"))) {
            return ADMINISTER;
        }
        if (verb.is("create") && object.isAny("schema", "policy")) {
            return object.is("schema") ? CREATE_SCHEMA : CREATE_POLICY;
        }
        return verb.is("set") ? SET : verb.is("copy") ? COPY : RUN;
    }
}
