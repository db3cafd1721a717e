package dev.sqlverdict.postgres.copy;

import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.engine.Filling;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.postgres.server.Server;
import java.util.List;
import java.util.function.IntFunction;

/** Copies what a workload reaches. The source sees only catalog queries and one scan of each table, all in one snapshot. */
public final class Copier {
    static final String DATABASE = "copy";

    private Copier() {}

    /**
     * The caller closes the server that it provides, also when this fails.
     *
     * @throws Failure if the source cannot be read, or the copy cannot be made
     */
    public static Copied copy(
            Login source, IntFunction<Server> serverForMajor, CopyRequest request, Progress progress) {
        if (request.rows() && !request.filling().equals(new Filling.Real(1))) {
            throw new Failure(
                    "generated rows and samples are not available; --data real allows copying all the rows that the workload reads");
        }
        try (Snapshot snapshot = new Snapshot(source.open())) {
            progress.report("Reading the structure", 0, 1, "");
            snapshot.begin();
            if (snapshot.major() < 14) {
                throw new Failure("the source is PostgreSQL " + snapshot.major() + ", and 14 or later is needed");
            }
            Blueprint blueprint = Blueprint.read(snapshot, request);
            Gaps gaps = new Gaps();
            List<Reach> reaches = request.rows()
                    ? request.statements().stream().map(blueprint::reach).toList()
                    : List.of();
            Permissions.check(reaches, snapshot.session().text("SELECT current_user"), gaps);

            Server server = serverForMajor.apply(snapshot.major());
            try (Builder builder = new Builder(blueprint, server, DATABASE, gaps)) {
                blueprint.roles().create(builder.administrator());
                builder.buildTables();
                List<SourceTable> filled = Reach.tables(reaches.stream()
                        .filter(reach -> reach.obstacle(gaps).isEmpty())
                        .toList());
                Statistics statistics = new Statistics(snapshot.session(), filled);
                RowCopier rows = new RowCopier(filled, builder, gaps, progress);
                rows.checkRoom(server.folder().toFile().getUsableSpace());
                rows.copy(snapshot, source);
                snapshot.close();
                builder.buildIndexes(progress);
                statistics.install(builder, blueprint.structure(), gaps);
                builder.finish();
                return new Copied(
                        blueprint,
                        server,
                        gaps,
                        request.rows() ? filled : blueprint.structure().tables());
            }
        } catch (StatementFailure failure) {
            throw new Failure("cannot make the copy: " + failure.getMessage(), failure);
        }
    }
}
