package dev.sqlverdict.postgres.script;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.SandboxLogins;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.PsqlVariables;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ScriptSplitter;
import dev.sqlverdict.sql.SqlWords;
import dev.sqlverdict.sql.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Optional;
import java.util.Set;

/**
 * Runs a hand-written script or plain pg_dump output as the owner, who is no superuser, and then vacuums and analyzes.
 * What a sandbox cannot have is recorded in {@link OmittedObjects}. Any other error is a {@link Failure} with its line.
 */
public final class ScriptLoader {

    /** psql commands without which the database would not be the one that the script describes. */
    private static final Set<String> UNSUPPORTED_COMMANDS =
            Set.of("i", "include", "ir", "include_relative", "gexec", "gset", "if");

    private static final String[] TRANSACTION_CONTROL = {
        "begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release"
    };

    private final Session owner;
    private final OwnerSession ownerSession;
    private final Session administrator;
    private final ScriptSplitter script;
    private final PsqlVariables variables = new PsqlVariables();
    private final OmittedObjects omittedObjects = new OmittedObjects();

    private ScriptLoader(Session owner, Session administrator, ScriptSplitter script) {
        this.owner = owner;
        this.ownerSession = new OwnerSession(owner);
        this.administrator = administrator;
        this.script = script;
    }

    /** The label names the script in messages. */
    public static OmittedObjects load(SandboxLogins logins, String scriptText, String label) {
        return load(logins, new StringReader(scriptText), label);
    }

    /** Streams a file of any size, gzip or not. */
    public static OmittedObjects load(SandboxLogins logins, Path file) {
        try (InputStream bytes = Files.newInputStream(file)) {
            return load(logins, TextFile.reader(TextFile.unpacked(bytes)), file.toString());
        } catch (IOException exception) {
            throw TextFile.unreadable(file.toString(), exception);
        }
    }

    private static OmittedObjects load(SandboxLogins logins, Reader text, String label) {
        try (Session owner = logins.owner().open();
                Session administrator = logins.administrator().open()) {
            ScriptLoader loader = new ScriptLoader(owner, administrator, ScriptSplitter.withoutDirectives(text));
            loader.runAll(label);
            administrator.execute("VACUUM ANALYZE");
            return loader.omittedObjects;
        } catch (UncheckedIOException exception) {
            throw TextFile.unreadable(label, requireNonNull(exception.getCause()));
        }
    }

    private void runAll(String label) {
        int line = 1;
        try {
            for (Optional<ScriptSplitter.Entry> next = script.next(); next.isPresent(); next = script.next()) {
                ScriptSplitter.Entry entry = next.get();
                line = entry.line();
                if (entry.isCommand()) {
                    runPsqlCommand(entry.sql());
                } else {
                    runOrOmit(variables.expand(entry.sql()), line);
                }
            }
            ownerSession.commit();
        } catch (Failure failure) {
            throw new Failure(
                    label + ", line " + line + ": "
                            + failure.getMessage().lines().findFirst().orElse(""),
                    failure);
        }
    }

    private void runPsqlCommand(String command) {
        String text = command.substring(1);
        String name = SqlWords.of(text).bareNames().stream().findFirst().orElse("");
        if (name.equals("copy")) {
            ownerSession.copy(text, script.rows());
        } else if (UNSUPPORTED_COMMANDS.contains(name)) {
            throw new Failure(
                    "psql's \\" + name + " is not supported; load the script with psql and give the database's URL");
        }
        variables.apply(command);
    }

    private void runOrOmit(String sql, int line) {
        if (sql.startsWith("PGDMP") || sql.indexOf('\0') >= 0) {
            throw new Failure("this is not SQL text; turn a pg_dump archive into SQL with pg_restore -f");
        }
        ScriptStatement statement = ScriptStatement.of(sql);
        boolean mayOmit = omittedObjects.mayOmit(statement);
        boolean savepoint = mayOmit
                && ownerSession.inTransaction()
                && statement.handling() != ScriptStatement.Handling.ADMINISTER
                && !statement.startsWith(TRANSACTION_CONTROL);
        if (savepoint) {
            owner.execute("SAVEPOINT sqlverdict_statement");
        }
        try {
            run(statement);
        } catch (StatementFailure failure) {
            if (savepoint) {
                owner.execute("ROLLBACK TO sqlverdict_statement");
            }
            if (!mayOmit || !omittedObjects.record(statement, line, failure, owner)) {
                throw failure;
            }
        }
        if (savepoint) {
            owner.execute("RELEASE sqlverdict_statement");
        }
    }

    private void run(ScriptStatement statement) {
        String sql = statement.sql();
        switch (statement.handling()) {
            case RUN -> owner.execute(statement.withoutTablespaces().sql());
            case COPY -> copy(sql);
            case ADMINISTER -> administer(sql);
            case PASS_OVER -> {}
            case SET -> ownerSession.set("", statement);
            case SET_FOR_DATABASE ->
                ownerSession.set(
                        "ALTER DATABASE " + Quoting.identifier(owner.text("SELECT current_database()")) + " ",
                        statement.after(3));
            case CREATE_SCHEMA -> owner.execute(statement.schemaWithoutOwner());
            case CREATE_POLICY -> createPolicy(statement);
        }
    }

    /** Runs SQL as the administrator. The owner commits first, so that its work is visible and its locks are free. */
    private void administer(String sql) {
        boolean inTransaction = ownerSession.commit();
        administrator.text("SELECT pg_catalog.set_config('search_path', ?, false)", owner.text("SHOW search_path"));
        try {
            administrator.execute(sql + "\n; RESET search_path");
        } finally {
            if (inTransaction) {
                owner.execute("BEGIN");
            }
        }
    }

    /** Runs a COPY and consumes its rows even if it fails, so that they are not read as statements. */
    private void copy(String sql) {
        Iterator<String> rows = script.rows().iterator();
        try {
            ownerSession.copy(sql, Streams.stream(rows));
        } finally {
            rows.forEachRemaining(row -> {});
        }
    }

    /** Creates a policy and its roles, without any rights, since a policy decides which indexes a query can use. */
    private void createPolicy(ScriptStatement statement) {
        for (String role : statement.policyRoles()) {
            if (!owner.isTrue("SELECT EXISTS (SELECT FROM pg_catalog.pg_roles WHERE rolname = ?)", role)) {
                administrator.execute("CREATE ROLE " + Quoting.identifier(role));
            }
        }
        owner.execute(statement.sql());
    }
}
