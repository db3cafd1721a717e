package dev.sqlverdict.app.assistant;

import com.google.common.collect.Comparators;
import dev.sqlverdict.app.SavedSources;
import dev.sqlverdict.app.SqlVerdict;
import dev.sqlverdict.app.Target;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sandbox.SavedSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the sources that assistants may use. It rereads the saved sources each time, so changes apply at once. */
final class GrantReader {
    private final Target target;
    private final SavedSources savedSources;
    private final boolean hasGiven;
    private final Map<String, String> ids = new ConcurrentHashMap<>();
    private final AtomicInteger count = new AtomicInteger();

    /** The rung of the command line's source. Null if it began as a saved source, so that removing that revokes it. */
    private final @Nullable Rung unsavedRung;

    /** Throws {@link Failure} if the target asks for more than its source allows. */
    GrantReader(AssistantOffer offer) {
        target = offer.target();
        savedSources = new SavedSources(target.environment());
        hasGiven = target.db() != null
                || offer.workload() != null
                || Stream.of("DATABASE_URL", "PGDATABASE", "PGSERVICE").anyMatch(target.environment()::containsKey)
                || savedSources.list().isEmpty();
        Rung rung = hasGiven ? new SqlVerdict(target, Progress.SILENT).rung() : null;
        unsavedRung = savedAsGiven().isPresent() ? null : rung;
        list();
    }

    List<SourceGrant> list() {
        Optional<SavedSource> same = savedAsGiven();
        List<SourceGrant> grants = new ArrayList<>();
        if (unsavedRung != null && same.isEmpty()) {
            grants.add(new SourceGrant(id(""), null, target.db(), null, true, unsavedRung, false));
        }
        for (SavedSource source : savedSources.list()) {
            boolean given = same.equals(Optional.of(source));
            grants.add(new SourceGrant(
                    id(source.name()),
                    source.name(),
                    given ? target.db() : source.name(),
                    source.address(),
                    given,
                    Comparators.min(source.rung(), Objects.requireNonNullElse(target.rung(), Rung.REAL)),
                    source.exposure() == SavedSource.Exposure.OPEN));
        }
        return grants;
    }

    private Optional<SavedSource> savedAsGiven() {
        return hasGiven ? savedSources.find(target.db()) : Optional.empty();
    }

    private String id(String name) {
        return ids.computeIfAbsent(name, first -> "source_" + count.incrementAndGet());
    }
}
