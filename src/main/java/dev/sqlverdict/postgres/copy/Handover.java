package dev.sqlverdict.postgres.copy;

import com.google.common.collect.Maps;
import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.engine.Filling;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.copy.structure.Definition;
import dev.sqlverdict.postgres.copy.structure.Link;
import dev.sqlverdict.postgres.copy.structure.Structure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Sanitizes a snapshot's blueprint, to keep its author's secrets and to protect whoever opens it. */
public final class Handover {
    private static final Pattern NUMBER_OR_SWITCH = Pattern.compile("(?i)\\d{1,6}(\\.\\d+)?|on|off|true|false");

    private Handover() {}

    /**
     * Removes the places where a source keeps secrets: the application's own settings, and objects that connect to
     * other servers.
     *
     * @param sizes whether the tables' sizes may be disclosed
     */
    public static Blueprint give(Blueprint blueprint, boolean sizes, Consumer<String> notes) {
        Map<String, String> values = blueprint.settings().values();
        Map<String, String> withheld = Maps.filterEntries(
                values,
                setting -> setting.getKey().contains(".")
                        && !NUMBER_OR_SWITCH.matcher(setting.getValue()).matches());
        if (!withheld.isEmpty()) {
            notes.accept("The snapshot leaves out settings that may hold secrets: "
                    + String.join(", ", withheld.keySet()) + ".");
        }
        Map<String, String> kept = Maps.filterKeys(values, name -> !withheld.containsKey(name));
        Structure structure = blueprint
                .structure()
                .edited(entry -> new Structure.Entry(
                        withoutConnections(entry.definition(), blueprint),
                        sizes || entry.table() == null
                                ? entry.table()
                                : entry.table().withoutSize(),
                        entry.links()));
        return blueprint.with(new Settings(kept, blueprint.settings().compiles()), structure);
    }

    /** Keeps the part that the request reaches, but no operator classes, which a superuser would have to create. */
    public static Blueprint take(Blueprint blueprint, CopyRequest request) {
        if (request.role() != null && !blueprint.role().equals(Optional.of(request.role()))) {
            throw new Failure("the snapshot was not taken with --role " + request.role() + "; take one that is");
        }
        Settings settings =
                blueprint.settings().forRequest(request, blueprint.role().orElse(blueprint.reader()));
        return blueprint.with(
                settings,
                (request.filling().equals(new Filling.Empty(true))
                                ? blueprint.structure()
                                : blueprint.structure().reachedBy(request.statements(), settings.path()))
                        .edited(entry -> entry.definition().kind() == Definition.Kind.OPERATOR_CLASS
                                ? new Structure.Entry(unsupported(entry.definition()), null, entry.links())
                                : entry));
    }

    private static Definition withoutConnections(Definition definition, Blueprint blueprint) {
        Structure structure = blueprint.structure();
        boolean connects = structure.links(definition.id()).stream()
                .filter(link -> link.kind() != Link.Kind.HAS)
                .flatMap(link -> structure.links(link.target()).stream())
                .anyMatch(link -> blueprint.extensions().reachesOut(link.target()));
        return connects && !definition.steps().isEmpty() ? unsupported(definition) : definition;
    }

    private static Definition unsupported(Definition definition) {
        return definition.with(Definition.Kind.UNSUPPORTED, List.of(), "");
    }
}
