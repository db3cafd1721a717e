package dev.sqlverdict.postgres.inplace;

import dev.sqlverdict.catalog.ActivityCounters;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.Sandbox;
import dev.sqlverdict.engine.SandboxContents;
import dev.sqlverdict.engine.SandboxRequest;
import dev.sqlverdict.engine.Source;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.DatabaseAddress;
import dev.sqlverdict.postgres.connect.ReadOnlyAccess;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;

/** A database that its owner has marked disposable. Only its structure is copied, for the guard and for witnesses. */
public final class InPlaceSource implements Source {
    /** Reads the mark from the catalog, since a connection option could set the same name for one session. */
    private static final String MARKS = """
            SELECT split_part(setting, '=', 2) FROM pg_db_role_setting, unnest(setconfig) AS setting
            WHERE setdatabase = (SELECT oid FROM pg_database WHERE datname = current_database()) AND setrole = 0
              AND lower(split_part(setting, '=', 1)) = 'sqlverdict.disposable'
            """;

    private final DatabaseAddress address;
    private final Source source;
    private final Duration timeout;

    /** @param source the ordinary source for the same address, which copies the structure */
    public InPlaceSource(DatabaseAddress address, Source source, Duration timeout) {
        this.address = address;
        this.source = source;
        this.timeout = timeout;
    }

    @Override
    public String label() {
        return source.label();
    }

    @Override
    public Sandbox copy(SandboxRequest request, Progress progress) {
        if (!request.filling().equals(new SandboxContents.Real(1)) || request.role() != null) {
            throw new Failure(
                    "--in-place works on all the real rows as the role that logs in: it needs --data real, and takes neither --sample nor --role");
        }
        if (ReadOnlyAccess.read(address, session -> session.query(MARKS, row -> row.getString(1))).stream()
                .noneMatch(mark -> Set.of("on", "true", "yes", "1").contains(mark.toLowerCase(Locale.ROOT)))) {
            throw new Failure("--in-place locks tables, so it needs a database that nobody depends on; if " + label()
                    + " is one, have a superuser run: ALTER DATABASE " + Quoting.identifier(address.database())
                    + " SET sqlverdict.disposable = on");
        }
        progress.warn(
                "working in place: until this task ends, the tables that it tunes are locked against writers, and mostly against readers too");
        ActivityCounters activity = source.activity();
        Sandbox structure = source.copy(request.onlyStructure(), progress);
        try {
            return new InPlaceSandbox(address, structure, activity, timeout);
        } catch (Failure failure) {
            structure.close();
            throw new Failure("cannot work in place: " + failure.getMessage(), failure);
        }
    }

    @Override
    public ActivityCounters activity() {
        return source.activity();
    }

    @Override
    public boolean hasIndex(Name index, String createSql) {
        return source.hasIndex(index, createSql);
    }

    @Override
    public void close() {
        source.close();
    }
}
