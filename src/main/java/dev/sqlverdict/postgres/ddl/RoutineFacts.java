package dev.sqlverdict.postgres.ddl;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.PinnedClock;
import dev.sqlverdict.postgres.run.DefinitionText;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.sql.routine.RoutineCode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A function or procedure, as the catalog describes it.
 *
 * @param shape its parameters with their defaults, and its result
 * @param opaqueType a parameter or result type whose values cannot be generated or compared, if any
 */
record RoutineFacts(
        long id,
        String signature,
        Change.Definition definition,
        String shape,
        Labels labels,
        List<String> settings,
        List<Parameter> declared,
        @Nullable String opaqueType) {
    /** The volatility is {@code i}, {@code s} or {@code v}, which sort from strict to loose. */
    record Labels(
            String language,
            boolean procedure,
            boolean returnsSet,
            boolean definer,
            String volatility,
            boolean parallel) {}

    record Parameter(String name, String mode, String type) {
        boolean takesValue() {
            return !mode.equals("o") && !mode.equals("t");
        }
    }

    static List<RoutineFacts> read(Session session, Name name) {
        return session.query(
                Resource.text(RoutineFacts.class, "routine.sql"), RoutineFacts::of, name.schema(), name.name());
    }

    private static RoutineFacts of(ResultSet row) throws SQLException {
        String sql = DefinitionText.edited(row.getString("definition").strip(), PinnedClock::unpin);
        List<String> names = Session.strings(row, "names");
        List<String> modes = Session.strings(row, "modes");
        List<String> types = Session.strings(row, "types");
        return new RoutineFacts(
                row.getLong("oid"),
                row.getString("signature"),
                new Change.Definition(sql, DefinitionText.body(sql)),
                PinnedClock.unpin(row.getString("shape")),
                new Labels(
                        row.getString("language"),
                        row.getBoolean("procedure"),
                        row.getBoolean("returns_set"),
                        row.getBoolean("definer"),
                        row.getString("volatility"),
                        row.getBoolean("parallel")),
                Session.strings(row, "settings"),
                IntStream.range(0, types.size())
                        .mapToObj(index -> new Parameter(
                                names.isEmpty() ? "" : names.get(index),
                                modes.isEmpty() ? "i" : modes.get(index),
                                types.get(index)))
                        .toList(),
                row.getString("opaque_type"));
    }

    /** Throws {@link Refusal} if this declaration may not replace the original. */
    void checkAgainst(RoutineFacts original) {
        if (labels.definer() || original.labels.definer()) {
            throw new Refusal(
                    "a SECURITY DEFINER routine runs with its owner's rights, and cannot be tried or replaced");
        } else if (!labels.language().equals("sql") && !labels.language().equals("plpgsql")) {
            throw new Refusal("a replacement must be written in SQL or PL/pgSQL");
        } else if (opaqueType != null) {
            throw new Refusal("a routine that takes or returns %s cannot be compared with its replacement", opaqueType);
        } else if (!shape.equals(original.shape)) {
            throw new Refusal("a replacement must keep the routine's parameters, their defaults and its result");
        }
        Sets.symmetricDifference(Set.copyOf(settings), Set.copyOf(original.settings))
                .forEach(setting -> PlannerSettings.requireAllowed(setting.substring(0, setting.indexOf('='))));
    }

    List<String> parameters() {
        return declared.stream()
                .filter(Parameter::takesValue)
                .map(Parameter::name)
                .toList();
    }

    /** Returns a statement that calls the routine. It numbers ordered rows, since callers may rely on the order. */
    String probe(Name name) {
        AtomicInteger count = new AtomicInteger();
        String call = declared.stream()
                .filter(parameter -> parameter.takesValue() || labels.procedure())
                .map(parameter -> (parameter.mode().equals("v") ? "VARIADIC " : "")
                        + (parameter.takesValue() ? "$" + count.incrementAndGet() : "NULL") + "::" + parameter.type())
                .collect(joining(", ", name.sql() + "(", ")"));
        boolean ordered = labels.returnsSet() && RoutineCode.givesAnOrder(definition.body());
        return labels.procedure() ? "CALL " + call : "SELECT * FROM " + call + (ordered ? " WITH ORDINALITY" : "");
    }
}
