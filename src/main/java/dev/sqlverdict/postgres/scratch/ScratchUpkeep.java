package dev.sqlverdict.postgres.scratch;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.PinnedClock;
import dev.sqlverdict.postgres.run.Upkeep;
import dev.sqlverdict.postgres.write.PostgresUpkeep;
import dev.sqlverdict.sql.Resource;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Lets calls write as they would on the source: triggers fire for them, though not for a load, and sequences start alike each time. */
final class ScratchUpkeep implements Upkeep, AutoCloseable {
    /** Far from the small keys of generated rows. */
    private static final String REWIND = """
            SELECT setval(seqrelid, greatest(seqmin, least(seqmax / 2, 1000000))) FROM pg_sequence
            WHERE seqrelid IN (SELECT oid FROM pg_class WHERE relpersistence <> 't')""";

    private final Session administrator;
    private final List<List<String>> triggers;
    private boolean allowed;
    private boolean firing;

    /** Comes before the triggers are first switched off. It closes the session. */
    ScratchUpkeep(Session administrator) {
        this.administrator = administrator;
        administrator.execute("SET synchronous_commit = off");
        triggers = administrator.query(
                Resource.text(ScratchUpkeep.class, "triggers.sql"), row -> List.of(row.getString(1), row.getString(2)));
    }

    @Override
    public void prepare(boolean writes, boolean planOnly) {
        if (writes) {
            if (!allowed) {
                administrator.execute(Resource.text(PostgresUpkeep.class, "allow-writes.sql"));
                allowed = true;
            }
            fire(true);
            administrator.execute(REWIND);
        }
    }

    @Override
    public void wrote(Map<Long, Long> rowsByTable) {}

    @Override
    public void wroteUnseen() {}

    void setClock(Instant moment) {
        PinnedClock.set(administrator, moment);
    }

    void fire(boolean wanted) {
        if (firing != wanted) {
            administrator.execute(triggers.stream()
                    .map(halves -> String.join(wanted ? "ENABLE" : "DISABLE", halves))
                    .collect(joining()));
            firing = wanted;
        }
    }

    @Override
    public void close() {
        administrator.close();
    }
}
