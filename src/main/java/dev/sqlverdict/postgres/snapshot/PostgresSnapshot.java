package dev.sqlverdict.postgres.snapshot;

import dev.sqlverdict.catalog.ActivityCounters;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.SandboxContents;
import dev.sqlverdict.engine.SandboxRequest;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.catalog.ActivityReader;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.ReadOnlyAccess;
import dev.sqlverdict.postgres.copy.BlueprintSanitizer;
import dev.sqlverdict.postgres.copy.SchemaBlueprint;
import dev.sqlverdict.postgres.copy.SourceView;
import dev.sqlverdict.postgres.shape.DataShape;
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
public record PostgresSnapshot(
        int format, Rung rung, List<String> notes, SchemaBlueprint source, DataShape shape, ActivityCounters counters) {
    /** Takes the whole schema, and at the shaped rung the shape of every table that the role may read. */
    public static PostgresSnapshot take(Login source, SandboxRequest request, Progress progress) {
        boolean shaped = request.filling() instanceof SandboxContents.Shaped;
        ActivityCounters counters = shaped ? ActivityReader.read(source) : ActivityCounters.UNKNOWN;
        try (SourceView original = SourceView.open(source, request, true, progress)) {
            DataShape shape = request.filling() instanceof SandboxContents.Shaped filling
                    ? DataShape.read(original, filling.asked())
                    : DataShape.NONE;
            SchemaBlueprint blueprint =
                    BlueprintSanitizer.forWriting(original.blueprint(), shaped, original.gaps()::note);
            return new PostgresSnapshot(
                    SnapshotFile.FORMAT,
                    shaped ? Rung.SHAPED : Rung.SYNTHETIC,
                    original.gaps().mismatches(),
                    blueprint,
                    shape,
                    counters);
        } catch (StatementFailure failure) {
            throw new Failure("cannot read the source: " + ReadOnlyAccess.explain(failure), failure);
        }
    }
}
