package dev.sqlverdict.postgres.copy;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.copy.structure.ObjectId;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.postgres.copy.structure.SourceTable.Field;
import dev.sqlverdict.sql.Quoting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Finds what the source's role may not read, before any row is copied. */
final class PermissionCheck {
    private PermissionCheck() {}

    /**
     * Records each unreadable table and column as a gap, and lists the GRANTs that would help in one note.
     *
     * @throws Failure with those GRANTs, if every statement that reads a table is blocked
     */
    static void check(List<ReachedObjects> reaches, String user, CopyGaps gaps) {
        String role = Quoting.identifier(user);
        Map<ObjectId, List<String>> remedies = remedies(ReachedObjects.tables(reaches), user, gaps);
        List<ReachedObjects> reading =
                reaches.stream().filter(reached -> !reached.tables().isEmpty()).toList();
        List<ReachedObjects> blocked = reading.stream()
                .filter(reached -> reached.obstacle(gaps).isPresent())
                .toList();
        if (!blocked.isEmpty()) {
            String message = "role %s cannot read all that the workload reaches; run on the source: %s"
                    .formatted(
                            role,
                            ReachedObjects.tables(blocked).stream()
                                    .flatMap(table -> remedies.getOrDefault(table.id(), List.of()).stream())
                                    .distinct()
                                    .collect(joining(" ")));
            if (blocked.size() == reading.size()) {
                throw new Failure(message);
            }
            gaps.note("Some statements are skipped because " + message);
        }
    }

    /** Whether the role may read every row and column of the tables. */
    static boolean allow(ReachedObjects reached, String user) {
        return remedies(reached.tables(), user, new CopyGaps()).values().stream()
                .allMatch(List::isEmpty);
    }

    /** Records each unreadable table and column as a gap, and returns the statements that would grant access. */
    static Map<ObjectId, List<String>> remedies(Collection<SourceTable> tables, String user, CopyGaps gaps) {
        return tables.stream()
                .filter(table ->
                        table.storesRows() && table.ancestorToReadThrough().isEmpty())
                .collect(toImmutableMap(SourceTable::id, table -> check(table, Quoting.identifier(user), gaps)));
    }

    private static List<String> check(SourceTable table, String role, CopyGaps gaps) {
        List<String> remedies = new ArrayList<>();
        List<Field> withheld =
                table.fields().stream().filter(field -> !field.readable()).toList();
        boolean someReadable =
                withheld.isEmpty() || withheld.size() < table.fields().size();
        if (!table.access().schemaUsable()) {
            remedies.add("GRANT USAGE ON SCHEMA %s TO %s;"
                    .formatted(Quoting.identifier(table.name().schema()), role));
        }
        if (!withheld.isEmpty()) {
            String columns =
                    someReadable ? "(" + Quoting.identifiers(Lists.transform(withheld, Field::name)) + ") " : "";
            remedies.add("GRANT SELECT %sON %s TO %s;"
                    .formatted(columns, table.access().grantOn(), role));
        }
        if (table.access().filtered()) {
            remedies.add("ALTER ROLE " + role + " BYPASSRLS;");
        }
        String remedy = " (run on the source: " + String.join(" ", remedies) + ")";
        if (table.access().filtered()) {
            gaps.markUnusable(table.id(), "row security hides rows of " + table.name() + " from role " + role + remedy);
        } else if (!someReadable || !table.access().schemaUsable()) {
            gaps.markUnusable(table.id(), "role " + role + " cannot read " + table.name() + remedy);
        } else {
            withheld.forEach(field -> gaps.stub(
                    table,
                    field.number(),
                    new CopyGaps.Stub(field.name(), false, "role " + role + " cannot read it" + remedy)));
        }
        return remedies;
    }
}
