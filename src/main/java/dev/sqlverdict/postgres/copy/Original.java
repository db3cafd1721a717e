package dev.sqlverdict.postgres.copy;

import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.engine.Filling;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Session;
import java.util.List;

/** Shows a live source as of one moment, through one read-only transaction. */
public final class Original implements AutoCloseable {
    private final Login login;
    private final Transaction transaction;
    private final Blueprint blueprint;
    private final Gaps gaps;

    private Original(Login login, Transaction transaction, CopyRequest request, boolean whole) {
        this.login = login;
        this.transaction = transaction;
        transaction.begin();
        if (transaction.major() < 14) {
            throw new Failure("the source is PostgreSQL " + transaction.major() + ", and 14 or later is needed");
        }
        blueprint = Blueprint.read(transaction, request, whole);
        gaps = blueprint.unreadable(request);
        if (whole && request.filling() instanceof Filling.Shaped) {
            List<String> remedies =
                    Permissions.remedies(blueprint.structure().tables(), blueprint.reader(), gaps).values().stream()
                            .flatMap(List::stream)
                            .distinct()
                            .toList();
            if (!remedies.isEmpty()) {
                gaps.note("Some tables or columns have no shape. To add it, run on the source: "
                        + String.join(" ", remedies));
            }
        }
    }

    /** Reads the settings, the role's permissions, and the whole structure or the part that the request reaches. */
    public static Original open(Login login, CopyRequest request, boolean whole, Progress progress) {
        progress.report("Reading the structure", 0, 1, "");
        Transaction transaction = new Transaction(login.open());
        try {
            return new Original(login, transaction, request, whole);
        } catch (RuntimeException failure) {
            transaction.close();
            throw failure;
        }
    }

    /** Returns a session whose search path is only pg_catalog. An error outside a savepoint ends its transaction. */
    public Session session() {
        return transaction.session();
    }

    public Blueprint blueprint() {
        return blueprint;
    }

    public Gaps gaps() {
        return gaps;
    }

    Contents rows(double share) {
        return new RealRows(login, transaction, share);
    }

    @Override
    public void close() {
        transaction.close();
    }
}
