package dev.sqlverdict.postgres.copy;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.postgres.connect.Logins;
import dev.sqlverdict.postgres.copy.structure.ObjectId;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.postgres.server.Server;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** A finished copy. It lasts as long as its server. */
public final class Copied {
    private final Blueprint blueprint;
    private final Server server;
    private final Gaps gaps;
    private final Set<ObjectId> complete;
    private final AtomicInteger twins = new AtomicInteger();

    /** @param complete the tables that hold all that was asked for */
    Copied(Blueprint blueprint, Server server, Gaps gaps, Collection<SourceTable> complete) {
        this.blueprint = blueprint;
        this.server = server;
        this.gaps = gaps;
        this.complete = complete.stream().map(SourceTable::id).collect(toImmutableSet());
    }

    /** Their sessions start with the source's settings and time zone, and RESET returns to those. */
    public Logins logins() {
        return PlainStartup.logins(server, Copier.DATABASE);
    }

    /** Each way in which the copy differs from its source, as a sentence. */
    public List<String> mismatches() {
        return gaps.mismatches();
    }

    /** Why the statement cannot be judged in this copy. A statement that is merely invalid has no obstacle. */
    public Optional<String> obstacle(String statement) {
        Reach reach = blueprint.reach(statement);
        return reach.obstacle(gaps)
                .or(() -> reach.tables().stream()
                        .filter(table -> !complete.contains(table.id()))
                        .findFirst()
                        .map(table -> "the rows of " + table.name()
                                + " were not copied, since the workload does not read them"));
    }

    /** The moment of the snapshot, at which the clock is pinned. */
    public Instant capturedAt() {
        return blueprint.moment();
    }

    /** Makes a further database on the same server with the same structure and settings, and no rows or statistics. */
    public Logins emptyTwin() {
        String database = "twin_" + twins.incrementAndGet();
        try (Builder builder = new Builder(blueprint, server, database, new Gaps())) {
            builder.buildTables();
            builder.finish();
        }
        return PlainStartup.logins(server, database);
    }
}
