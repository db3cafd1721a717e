package dev.sqlverdict.postgres.snapshot;

import dev.sqlverdict.catalog.Activity;
import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.engine.Filling;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.catalog.ActivityReader;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.ReadOnly;
import dev.sqlverdict.postgres.copy.Blueprint;
import dev.sqlverdict.postgres.copy.Handover;
import dev.sqlverdict.postgres.copy.Original;
import dev.sqlverdict.postgres.shape.Shape;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sandbox.SnapshotFile;
import java.util.List;

/**
 * Holds all that the synthetic and shaped rungs read from a source.
 *
 * <p>The components of this record, and of all records within it, are the file's fields. Users keep the files, so a
 * component may be added if it can be empty, but one that is renamed or removed needs a new {@link SnapshotFile#FORMAT}
 * and a conversion.
 *
 * @param notes sentences that say what the snapshot lacks
 */
public record Snapshot(int format, Rung rung, List<String> notes, Blueprint source, Shape shape, Activity counters) {
    /** Takes the whole schema, and at the shaped rung the shape of every table that the role may read. */
    public static Snapshot take(Login source, CopyRequest request, Progress progress) {
        boolean shaped = request.filling() instanceof Filling.Shaped;
        Activity counters = shaped ? ActivityReader.read(source) : Activity.UNKNOWN;
        try (Original original = Original.open(source, request, true, progress)) {
            Shape shape = request.filling() instanceof Filling.Shaped filling
                    ? Shape.read(original, filling.asked())
                    : Shape.NONE;
            Blueprint blueprint = Handover.give(original.blueprint(), shaped, original.gaps()::note);
            return new Snapshot(
                    SnapshotFile.FORMAT,
                    shaped ? Rung.SHAPED : Rung.SYNTHETIC,
                    original.gaps().mismatches(),
                    blueprint,
                    shape,
                    counters);
        } catch (StatementFailure failure) {
            throw new Failure("cannot read the source: " + ReadOnly.explain(failure), failure);
        }
    }
}
