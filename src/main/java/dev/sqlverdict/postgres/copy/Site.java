package dev.sqlverdict.postgres.copy;

import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.postgres.connect.Logins;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.postgres.copy.structure.Structure;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;

/** A copy under construction, as its {@link Contents} see it. */
public final class Site {
    private final Builder builder;
    private final List<SourceTable> tables;
    private final Progress progress;

    Site(Builder builder, List<SourceTable> tables, Progress progress) {
        this.builder = builder;
        this.tables = tables;
        this.progress = progress;
    }

    /** The tables to fill. Partitioned ones are among them, with their partitions. */
    public List<SourceTable> tables() {
        return tables;
    }

    public Structure structure() {
        return builder.blueprint().structure();
    }

    /** At which the clock is pinned. */
    public Instant moment() {
        return builder.blueprint().moment();
    }

    public Gaps gaps() {
        return builder.gaps();
    }

    public Progress progress() {
        return progress;
    }

    /** Stays open. Nothing that the source defines may run in it. */
    public Session administrator() {
        return builder.administrator();
    }

    public Session openOwner() {
        return builder.openOwner();
    }

    public Logins logins() {
        return builder.logins();
    }

    /** A further database with the finished structure, constraints included, and no rows. */
    public Logins emptyTwin() {
        return builder.emptyTwin();
    }

    /** Does the items in their order on a few threads, each with an owner's session. The first failure ends the work. */
    public <T> void share(List<T> items, BiConsumer<Session, T> work) {
        Crew.share(items, builder::openOwner, work);
    }

    /** Runs work during which the table takes COPY, even if it is a materialized view. */
    public void writable(SourceTable table, Runnable work) {
        boolean view = table.form() == SourceTable.Form.MATERIALIZED;
        if (view) {
            Marks.poseAsTable(administrator(), table, true);
        }
        work.run();
        if (view) {
            Marks.poseAsTable(administrator(), table, false);
        }
    }

    /** Lets a failure through that is about the server or the machine, not about one table. */
    public static void rethrowIfFatal(StatementFailure failure) {
        Crew.rethrowIfFatal(failure);
    }

    /** The free space on the copy's disk. */
    public long freeBytes() {
        return builder.server().freeBytes();
    }

    Builder builder() {
        return builder;
    }
}
