package dev.sqlverdict.postgres.copy;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.ReadGrants;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.postgres.catalog.IndexProperties;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Logins;
import dev.sqlverdict.postgres.copy.structure.Definition;
import dev.sqlverdict.postgres.copy.structure.ObjectId;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.postgres.server.PrivateServer;
import dev.sqlverdict.sql.Name;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A finished copy. It lasts as long as its server. */
public final class Copied {
    /** What the source itself lacks. */
    public interface SourceObstacle {
        /**
         * Why the statement cannot be judged, if that is the reason.
         *
         * @param used the objects that it reaches, also through views, routines and triggers
         * @param written those among them that it writes to
         * @param copy the runner's login to the copy
         */
        Optional<String> find(String statement, List<ObjectId> used, Set<ObjectId> written, Login copy);
    }

    private final Blueprint blueprint;
    private final Builder builder;
    private final Contents contents;
    private final Gaps gaps;
    private final Set<ObjectId> complete;
    private final boolean fixedZone;
    private final Map<Name, IndexProperties> indexProperties;
    private SourceObstacle sourcesObstacle = (statement, used, written, copy) -> Optional.empty();

    /** @param complete the tables that hold all that was asked for */
    Copied(
            Builder builder,
            Contents contents,
            Collection<SourceTable> complete,
            Map<Name, IndexProperties> indexProperties,
            boolean fixedZone) {
        this.fixedZone = fixedZone;
        this.indexProperties = indexProperties;
        this.builder = builder;
        this.contents = contents;
        this.blueprint = builder.blueprint();
        this.gaps = builder.gaps();
        this.complete = complete.stream().map(SourceTable::id).collect(toImmutableSet());
    }

    /** Adds what the source itself lacks, as one does that was loaded from a script. */
    public Copied lacking(List<String> notes, SourceObstacle obstacle) {
        notes.forEach(gaps::note);
        sourcesObstacle = obstacle;
        return this;
    }

    /** Their sessions start with the source's settings and time zone, and RESET returns to those. */
    public Logins logins() {
        return builder.logins();
    }

    public SourceDefinitions sourceDefinitions() {
        return new SourceDefinitions(
                blueprint.structure().definitions(Definition.Kind.VIEW, Definition.Kind.FUNCTION),
                indexProperties,
                logins().owner());
    }

    public Map<Name, ReadGrants> sourceGrants() {
        return blueprint.roles().grants();
    }

    /** Each way in which the copy differs from its source, as a sentence. */
    public List<String> mismatches() {
        return gaps.mismatches();
    }

    /** Why the statement cannot be judged in this copy. A statement that is merely invalid has no obstacle. */
    public Optional<String> obstacle(String statement) {
        Reach reach = blueprint.reach(statement);
        return reach.obstacle(gaps)
                .or(() -> sourcesObstacle.find(
                        statement,
                        Lists.transform(blueprint.reachWithOrigins(statement).objects(), Definition::id),
                        reach.written(),
                        logins().runner()))
                .or(() -> reach.tables().stream()
                        .filter(table -> !complete.contains(table.id()))
                        .findFirst()
                        .map(table -> "the rows of " + table.name()
                                + " were not copied, since the workload does not read them"))
                .or(
                        () -> reach.blindSpot()
                                .filter(function -> complete.size()
                                        < blueprint.structure().tables().size())
                                .map(
                                        function -> function.label()
                                                + " computes a table's name, and might read one whose rows were not copied; add a query on each table that it may read"));
    }

    /** As {@link Copy#doubt}. */
    public Optional<String> doubt(Call call, Plan plan) {
        return contents.doubt(call, plan)
                .or(
                        () -> contents.scaled()
                                .filter(scaled -> !isPrivate())
                                .map(
                                        scaled -> scaled.shortfall()
                                                + ", and only a private sandbox can plan at full size; leaving out --sandbox would settle it"));
    }

    /** Present if it holds a share of the rows, and can pose as holding all. */
    public Optional<Scaled> scaled() {
        return contents.scaled().filter(scaled -> isPrivate());
    }

    /** Whether the server's files are this process's to change. */
    public boolean isPrivate() {
        return builder.server() instanceof PrivateServer;
    }

    /** The moment of capture, at which the clock is pinned. */
    public Instant capturedAt() {
        return blueprint.moment();
    }

    /** Whether the workload sets the time zone, so that its statements run in no other. */
    public boolean hasFixedZone() {
        return fixedZone;
    }

    /** Makes a further database on the same server with the same structure and settings, and no rows or statistics. */
    public Logins emptyTwin() {
        return builder.emptyTwin();
    }
}
