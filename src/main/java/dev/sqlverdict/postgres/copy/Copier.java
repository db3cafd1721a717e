package dev.sqlverdict.postgres.copy;

import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.engine.Filling;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.catalog.IndexProperties;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.ReadOnly;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.server.Server;
import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Builds a sandbox's database from a blueprint, and has the given {@link Contents} fill its tables. */
public final class Copier {
    static final String DATABASE = "copy";

    private Copier() {}

    /**
     * Copies a live source. The caller closes the server that it provides, also when this fails.
     *
     * @param generated reads from the source what is needed to generate rows; the source is closed before they are made
     * @throws Failure if the source cannot be read, or the sandbox cannot be built
     */
    public static Copied copy(
            Login source,
            IntFunction<Server> serverForMajor,
            CopyRequest request,
            Progress progress,
            Function<Original, Contents> generated) {
        try (Original original =
                Original.open(source, request, request.filling().equals(new Filling.Empty(true)), progress)) {
            Map<Name, IndexProperties> indexProperties = IndexProperties.read(original.session());
            CompletableFuture<Server> server = CompletableFuture.supplyAsync(
                    () -> serverForMajor.apply(original.blueprint().major()), Crew.OWN_THREAD);
            Contents contents;
            try {
                contents = contents(original, request, generated);
            } finally {
                // Also after a failure, so that the caller finds the server that it is to close.
                Crew.await(List.of(server));
            }
            Blueprint blueprint = original.blueprint();
            return build(
                    blueprint, original.gaps(), contents, server.join(), request, progress, any -> indexProperties);
        } catch (StatementFailure failure) {
            throw new Failure("cannot read the source: " + ReadOnly.explain(failure), failure);
        }
    }

    private static Contents contents(Original original, CopyRequest request, Function<Original, Contents> generated) {
        if (request.filling() instanceof Filling.Real real) {
            return original.rows(real.share());
        }
        try (original) {
            return request.rows() ? generated.apply(original) : Contents.NONE;
        }
    }

    /** Like {@link #copy}, but builds from a blueprint that was read earlier. */
    public static Copied build(
            Blueprint blueprint, Gaps gaps, Contents contents, Server server, CopyRequest request, Progress progress) {
        return build(blueprint, gaps, contents, server, request, progress, IndexProperties::read);
    }

    /** @param indexProperties returns the source's index properties, or reads them from the new database */
    private static Copied build(
            Blueprint blueprint,
            Gaps gaps,
            Contents contents,
            Server server,
            CopyRequest request,
            Progress progress,
            Function<Session, Map<Name, IndexProperties>> indexProperties) {
        try (Builder builder = new Builder(blueprint, server, DATABASE, gaps)) {
            blueprint.roles().create(builder.administrator(), server);
            builder.buildTables();
            Site site = new Site(builder, blueprint.tablesToFill(request, gaps), progress);
            contents.fill(site);
            builder.buildIndexes(progress);
            contents.analyze(site);
            builder.finish();
            if (request.rows() && !(request.filling() instanceof Filling.Real)) {
                builder.advanceSequences();
            }
            contents.review(site);
            return new Copied(
                    builder,
                    contents,
                    request.rows() ? site.tables() : blueprint.structure().tables(),
                    indexProperties.apply(builder.administrator()),
                    request.timeZone() != null);
        } catch (StatementFailure failure) {
            throw new Failure("cannot make the copy: " + ReadOnly.explain(failure), failure);
        }
    }
}
