package dev.sqlverdict.postgres.script;

import com.google.common.base.Ascii;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.TextEdits;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Classifies a statement of a script or migration by its first words, since the parser covers few kinds of DDL. */
record ScriptStatement(Phrase words) {
    /** Says how to run a statement in a database without the source's roles, tablespaces or other databases. */
    enum Handling {
        RUN,
        COPY,
        /** The statement needs a superuser. */
        ADMINISTER,
        /** The statement is skipped. It does not affect results or plans, and may name what does not exist here. */
        PASS_OVER,
        SET,
        SET_FOR_DATABASE,
        CREATE_SCHEMA,
        CREATE_POLICY
    }

    private static final String[] SERVER_OBJECTS = {
        "database", "role", "user", "group", "tablespace", "publication", "subscription", "event", "system", "owned"
    };

    static ScriptStatement of(String sql) {
        return new ScriptStatement(Phrase.of(sql));
    }

    String sql() {
        return words.text();
    }

    /** Each choice is one keyword, or several with spaces between them. */
    boolean startsWith(String... choices) {
        return Arrays.stream(choices).anyMatch(choice -> words.has(0, choice.split(" ")));
    }

    /** Whether it creates, alters or drops an object of this kind. */
    boolean defines(String... kinds) {
        return startsWith("create", "alter", "drop") && words.token(1).isAny(kinds);
    }

    /** Returns the statement without its first words. */
    ScriptStatement after(int count) {
        return new ScriptStatement(words.from(count));
    }

    Handling handling() {
        int size = words.size();
        if (startsWith("alter database") && words.has(3, "set") && !words.has(4, "tablespace")) {
            return Handling.SET_FOR_DATABASE;
        } else if (startsWith("grant", "revoke", "reassign", "comment", "security", "alter default privileges")
                || defines(SERVER_OBJECTS)
                || (startsWith("alter") && words.has(size - 3, "set", "tablespace") && !words.contains(","))
                || (startsWith("alter") && words.has(size - 3, "owner", "to") && !words.contains("rename"))
                || (startsWith("set", "reset") && (words.contains("authorization") || words.contains("role")))) {
            return Handling.PASS_OVER;
        } else if (defines("extension") || (startsWith("alter table") && words.has(size - 2, "trigger", "all"))) {
            return Handling.ADMINISTER;
        } else if (startsWith("create schema")) {
            return Handling.CREATE_SCHEMA;
        } else if (startsWith("create policy")) {
            return Handling.CREATE_POLICY;
        }
        return startsWith("set") ? Handling.SET : startsWith("copy") ? Handling.COPY : Handling.RUN;
    }

    boolean readsStandardInput() {
        return words.contains("from", "stdin");
    }

    /** Returns the setting that a SET assigns. It is empty for forms such as SET TIME ZONE. */
    Optional<String> assignedSetting() {
        int at = words.token(1).isAny("session", "local") ? 2 : 1;
        return Optional.of(Ascii.toLowerCase(words.token(at).name()))
                .filter(name -> words.token(at + 1).isAny("=", "to"));
    }

    /** The roles that a CREATE POLICY names. */
    List<String> policyRoles() {
        return words.from(words.find("to") + 1).split(",").stream()
                .map(role -> role.token(0))
                .filter(role -> !role.isAny("public", "current_user", "current_role", "session_user"))
                .map(Token::name)
                .toList();
    }

    /** Rewrites a CREATE SCHEMA to name no owner and, if it creates nothing else, to allow an existing schema. */
    String schemaWithoutOwner() {
        Phrase named = words.from(words.has(2, "if", "not", "exists") ? 5 : 2);
        Token name = named.token(named.has(0, "authorization") ? 1 : 0);
        Phrase contents = named.from(named.has(0, "authorization") ? 2 : named.has(1, "authorization") ? 3 : 1);
        return !name.isName()
                ? sql()
                : "CREATE SCHEMA " + (contents.isEmpty() ? "IF NOT EXISTS " : "") + Quoting.identifier(name.name())
                        + " " + contents;
    }

    /** Removes tablespace clauses, since a sandbox has only the default tablespace. */
    ScriptStatement withoutTablespaces() {
        if (!startsWith("create", "alter")) {
            return this;
        }
        Phrase whole = Phrase.of(sql());
        TextEdits edits = new TextEdits(sql());
        int endOfOptions = startsWith("create") ? whole.find("as") : 0;
        for (Phrase level : whole.levels()) {
            for (int index = 1; index < level.size(); index++) {
                Token name = level.token(index + 1);
                if (!level.has(index, "tablespace") || !name.isName() || name.is("on")) {
                    continue;
                }
                if (level.has(index - 2, "using", "index")) {
                    edits.replace(level.token(index - 2).start(), name.end(), "");
                } else if (level.equals(whole) && index < endOfOptions) {
                    edits.replace(level.token(index).start(), name.end(), "");
                } else if (level.has(index - 1, "set") && startsWith("alter")) {
                    edits.replace(name, "pg_default");
                }
            }
        }
        return of(edits.result());
    }

    /** Removes CONCURRENTLY from a CREATE INDEX, since a failed concurrent build would leave its index behind. */
    ScriptStatement withoutConcurrently() {
        int at = words.find("concurrently");
        return startsWith("create index concurrently", "create unique index concurrently")
                ? of(words.slice(0, at) + " " + words.from(at + 1))
                : this;
    }
}
