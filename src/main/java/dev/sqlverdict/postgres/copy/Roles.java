package dev.sqlverdict.postgres.copy;

import com.google.common.collect.Lists;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.Definition;
import dev.sqlverdict.postgres.copy.structure.ObjectId;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.postgres.copy.structure.Structure;
import dev.sqlverdict.postgres.server.Role;
import dev.sqlverdict.sql.Quoting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Row security in the sandbox. The roles that policies name exist there under their own names, without a login. With a
 * role to act as, the runner's sessions start as that role; without one, the runner bypasses every policy.
 */
final class Roles {
    /** @param groups the roles whose policies apply to it */
    private record Actor(String name, boolean bypasses, List<String> groups) {}

    private final @Nullable Actor actor;
    private final List<String> named;
    private final Map<ObjectId, String> switches = new LinkedHashMap<>();

    Roles(Session source, Structure structure, @Nullable String role) {
        actor = role == null ? null : readActor(source, role);
        named = source.query(
                "SELECT rolname FROM pg_roles WHERE oid IN (SELECT unnest(polroles) FROM pg_policy WHERE oid = ANY (?::bigint[]::oid[]))",
                row -> row.getString(1),
                Structure.oids(Lists.transform(structure.definitions(Definition.Kind.POLICY), Definition::id)));
        // The sandbox's tables have another owner, so security stays off where the role is exempt as the owner.
        source.query(
                        """
                SELECT oid, format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY%s', oid::regclass,
                                   CASE WHEN relforcerowsecurity THEN ', FORCE ROW LEVEL SECURITY' END)
                FROM pg_class WHERE oid = ANY (?::bigint[]::oid[]) AND relrowsecurity
                  AND (relforcerowsecurity OR pg_get_userbyid(relowner) <> ALL (?::text[]))
                """,
                        row -> Map.entry(ObjectId.relation(row.getLong(1)), row.getString(2)),
                        Structure.oids(
                                structure.tables().stream().map(SourceTable::id).toList()),
                        actor == null ? new String[0] : actor.groups().toArray(String[]::new))
                .forEach(entry -> switches.put(entry.getKey(), entry.getValue()));
    }

    /** Whether policies apply to statements. */
    boolean filtered() {
        return actor != null && !actor.bypasses();
    }

    /** Once for each server. */
    void create(Session administrator) {
        Set<String> existing = Set.copyOf(administrator.query("SELECT rolname FROM pg_roles", row -> row.getString(1)));
        Set<String> mirrored = new TreeSet<>(named);
        if (actor != null) {
            mirrored.addAll(actor.groups());
            mirrored.add(actor.name());
        }
        mirrored.removeAll(existing);
        mirrored.forEach(role -> administrator.execute("CREATE ROLE " + Quoting.identifier(role)));
        String runner = Role.RUNNER.roleName();
        administrator.execute("ALTER ROLE " + Role.OWNER.roleName() + " BYPASSRLS");
        if (actor == null) {
            administrator.execute("ALTER ROLE " + runner + " BYPASSRLS");
            return;
        }
        if (!mirrored.remove(actor.name())) {
            throw new Failure("statements cannot run as role " + actor.name() + ": the sandbox reserves that name");
        }
        String name = Quoting.identifier(actor.name());
        actor.groups().stream()
                .filter(mirrored::contains)
                .forEach(group -> administrator.execute("GRANT " + Quoting.identifier(group) + " TO " + name));
        administrator.execute(
                "GRANT pg_read_all_data TO %s; GRANT %1$s TO %s; ALTER ROLE %2$s SET role = %1$s; ALTER ROLE %1$s %s"
                        .formatted(name, runner, actor.bypasses() ? "BYPASSRLS" : "NOBYPASSRLS"));
    }

    void enableRowSecurity(Session owner, Predicate<ObjectId> exists) {
        switches.forEach((table, statement) -> {
            if (exists.test(table)) {
                owner.execute(statement);
            }
        });
    }

    private static Actor readActor(Session source, String role) {
        return source
                .query("""
                SELECT rolsuper OR rolbypassrls AS bypasses,
                       ARRAY(SELECT g.rolname FROM pg_roles g WHERE NOT r.rolsuper AND pg_has_role(r.oid, g.oid, 'USAGE')) AS groups
                FROM pg_roles r WHERE rolname = ?
                """, row -> new Actor(role, row.getBoolean("bypasses"), Session.strings(row, "groups")), role)
                .stream()
                .findFirst()
                .orElseThrow(() -> new Failure("the source has no role " + Quoting.identifier(role)));
    }
}
