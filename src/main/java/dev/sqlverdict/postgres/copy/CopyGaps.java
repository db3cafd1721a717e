package dev.sqlverdict.postgres.copy;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.sqlverdict.postgres.copy.structure.ObjectDefinition;
import dev.sqlverdict.postgres.copy.structure.ObjectId;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.sql.Quoting;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Records where a sandbox falls short of its source. It is thread-safe. */
public final class CopyGaps {
    /** Describes a substitute column. It is text if its type is missing, and NULL if it may not be read. */
    public record Stub(String name, boolean asText, String cause) {}

    private final Map<ObjectId, String> lost = new HashMap<>();
    private final Map<ObjectId, Map<Integer, Stub>> stubs = new HashMap<>();
    private final Set<String> mismatches = new LinkedHashSet<>();

    /** Lists the first items for a note, and counts the rest. */
    public static String firstFew(List<?> items, int limit) {
        String first = Joiner.on(", ").join(Iterables.limit(items, limit));
        return items.size() > limit ? first + " and " + (items.size() - limit) + " more" : first;
    }

    public synchronized void note(String sentence) {
        mismatches.add(sentence);
    }

    /** Marks an object as unusable. The cause is a clause whose subject is the object at fault, maybe another one. */
    public synchronized void markUnusable(ObjectId id, String cause) {
        lost.putIfAbsent(id, cause);
    }

    synchronized void markUnusable(ObjectDefinition definition, String cause) {
        markUnusable(definition.id(), cause);
        if (definition.kind() != ObjectDefinition.Kind.IMPLIED) {
            note("The sandbox lacks " + definition.label() + ": " + cause + ".");
        }
    }

    synchronized void stub(SourceTable table, int column, Stub stub) {
        if (stubs.computeIfAbsent(table.id(), id -> new TreeMap<>()).putIfAbsent(column, stub) == null) {
            note("Column %s.%s %s in the sandbox: %s."
                    .formatted(
                            table.name(),
                            Quoting.identifier(stub.name()),
                            stub.asText() ? "is text" : "is NULL",
                            stub.cause()));
        }
    }

    /** Says why the object, or its column unless that is 0, differs from the source's. */
    synchronized Optional<String> cause(ObjectId id, int column) {
        return Optional.ofNullable(lost.get(id))
                .or(() -> Optional.ofNullable(stubs(id).get(column)).map(Stub::cause));
    }

    /** Returns the table's substitute columns by column number. */
    public synchronized Map<Integer, Stub> stubs(ObjectId table) {
        return ImmutableMap.copyOf(stubs.getOrDefault(table, Map.of()));
    }

    public synchronized List<String> mismatches() {
        return List.copyOf(mismatches);
    }
}
