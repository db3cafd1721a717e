package dev.sqlverdict.postgres.copy;

import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.engine.Filling;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import java.util.List;

/** A live source, seen at one moment through one read-only transaction. */
public final class Original implements AutoCloseable {
    private final Login login;
    private final Transaction transaction;
    private final Blueprint blueprint;
    private final Gaps gaps = new Gaps();
    private final List<SourceTable> tables;

    private Original(Login login, Transaction transaction, CopyRequest request) {
        this.login = login;
        this.transaction = transaction;
        transaction.begin();
        if (transaction.major() < 14) {
            throw new Failure("the source is PostgreSQL " + transaction.major() + ", and 14 or later is needed");
        }
        blueprint = Blueprint.read(transaction, request);
        List<Reach> reaches = blueprint.reaches(request);
        // A column's statistics are shown only to those who may read the column.
        if (request.filling() instanceof Filling.Real || request.filling() instanceof Filling.Shaped) {
            Permissions.check(reaches, session().text("SELECT current_user"), gaps);
        }
        tables = Reach.unobstructed(reaches, gaps);
    }

    /** Reads the structure and settings that the request reaches, and what the role may not read of it. */
    public static Original open(Login login, CopyRequest request, Progress progress) {
        progress.report("Reading the structure", 0, 1, "");
        Transaction transaction = new Transaction(login.open());
        try {
            return new Original(login, transaction, request);
        } catch (RuntimeException failure) {
            transaction.close();
            throw failure;
        }
    }

    /** Its search path holds only pg_catalog. An error outside a savepoint ends the transaction. */
    public Session session() {
        return transaction.session();
    }

    public Blueprint blueprint() {
        return blueprint;
    }

    public Gaps gaps() {
        return gaps;
    }

    /** The tables that the statements read, and that the role may. */
    public List<SourceTable> tables() {
        return tables;
    }

    Contents rows(double share) {
        return new RealRows(login, transaction, share);
    }

    @Override
    public void close() {
        transaction.close();
    }
}
