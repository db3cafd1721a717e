package dev.sqlverdict.workload;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows, through a file's statements, the settings that decide which rewrites are right. */
final class SessionSettings {
    private final Map<String, String> session = new HashMap<>();
    private Map<String, String> current = new HashMap<>();
    private @Nullable Map<String, String> shared;

    /** Returns whether the statement does nothing but make one of these settings. */
    boolean follow(Phrase statement) {
        boolean local = statement.has(1, "local");
        Phrase setting = statement.from(local || statement.has(1, "session") ? 2 : 1);
        boolean zone = setting.has(0, "time", "zone") || setting.token(0).name().equals("timezone");
        List<Phrase> arguments = statement.inner(statement.size() - 1).split(",");
        if (statement.has(0, "set") && zone) {
            set(Workload.TIME_ZONE, zone(setting.from(2)), local);
        } else if (statement.has(0, "select")
                && statement.size() <= 5
                && statement.has(statement.size() - 2, "set_config")
                && arguments.size() == 3
                && Ascii.equalsIgnoreCase(arguments.get(0).token(0).value(), "timezone")) {
            set(Workload.TIME_ZONE, zone(arguments.get(1)), arguments.get(2).has(0, "true"));
        } else if (statement.has(0, "pragma", Workload.FOREIGN_KEYS) && statement.size() > 2) {
            Phrase value = statement.has(2, "(") ? statement.inner(2) : statement.from(3);
            boolean on = Set.of("on", "1", "true", "yes")
                    .contains(Ascii.toLowerCase(value.token(0).value()));
            set(Workload.FOREIGN_KEYS, on ? "on" : null, false);
        } else {
            if (statement.token(0).isAny("reset", "discard") && (zone || setting.has(0, "all"))) {
                set(Workload.TIME_ZONE, null, false);
            } else if (SearchPath.endsTransaction(statement)) {
                current = new HashMap<>(session);
            }
            return false;
        }
        return true;
    }

    /** Notes that a statement of the workload runs under the current settings. */
    void noteStatement() {
        shared = Map.copyOf(
                shared == null ? current : Maps.difference(shared, current).entriesInCommon());
    }

    /** The settings that all statements ran under. */
    Map<String, String> shared() {
        return Objects.requireNonNullElse(shared, Map.of());
    }

    private void set(String name, @Nullable String value, boolean local) {
        current.compute(name, (key, old) -> value);
        if (!local) {
            session.compute(name, (key, old) -> value);
        }
    }

    /** Null for the server's own zone, and for one that the text does not spell out. */
    private static @Nullable String zone(Phrase value) {
        Token first = value.token(0);
        if (value.isEmpty() || first.isAny("default", "local") || first.kind() == Token.Kind.PLACEHOLDER) {
            return null;
        } else if (first.is("interval")) {
            return value.slice(0, 2).text();
        }
        return value.size() > 1 ? value.text() : first.isName() ? first.name() : first.value();
    }
}
