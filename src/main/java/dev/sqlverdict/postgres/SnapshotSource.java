package dev.sqlverdict.postgres;

import dev.sqlverdict.catalog.Activity;
import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.Source;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.copy.Blueprint;
import dev.sqlverdict.postgres.copy.Contents;
import dev.sqlverdict.postgres.copy.Copier;
import dev.sqlverdict.postgres.copy.Gaps;
import dev.sqlverdict.postgres.copy.Handover;
import dev.sqlverdict.postgres.server.Host;
import dev.sqlverdict.postgres.server.Server;
import dev.sqlverdict.postgres.shape.GeneratedRows;
import dev.sqlverdict.postgres.snapshot.Snapshot;
import dev.sqlverdict.sandbox.SnapshotFile;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** A snapshot file as a source. It owns the server that holds its sandbox. */
public final class SnapshotSource implements Source {
    private final Path file;
    private final Host host;
    private @Nullable Server server;

    public SnapshotSource(Path file, Host host) {
        this.file = file;
        this.host = host;
    }

    @Override
    public String label() {
        return file.toString();
    }

    @Override
    public Copy copy(CopyRequest request, Progress progress) {
        Snapshot snapshot = SnapshotFile.read(file, Snapshot.class);
        Blueprint blueprint = Handover.take(snapshot.source(), request);
        Gaps gaps = blueprint.unreadable(request);
        gaps.note("The source is a snapshot of %s%s."
                .formatted(
                        blueprint.moment().truncatedTo(ChronoUnit.SECONDS),
                        blueprint.role().map(role -> ", taken for role " + role).orElse("")));
        snapshot.notes().forEach(gaps::note);
        Contents contents =
                request.rows() ? GeneratedRows.of(request.filling(), calls -> snapshot.shape()) : Contents.NONE;
        server = host.start(blueprint.major(), request.folder(), progress);
        return new PostgresCopy(
                Copier.build(blueprint, gaps, contents, server, request, progress), snapshot.counters());
    }

    @Override
    public Activity activity() {
        throw new Failure(file + " is a snapshot, whose counters do not move; give the database's URL");
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
    }
}
