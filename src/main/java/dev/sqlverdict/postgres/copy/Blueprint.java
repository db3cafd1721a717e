package dev.sqlverdict.postgres.copy;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.engine.Filling;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.Definition;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.postgres.copy.structure.Structure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Describes everything but the rows and statistics that is needed to build a database like the source. Snapshots store
 * it, so the names of its records' components are a file format.
 *
 * @param reader the role that read it from the source
 */
@JsonIgnoreProperties("received")
public record Blueprint(
        int major,
        Instant moment,
        String reader,
        Settings settings,
        Locales locales,
        Extensions extensions,
        Roles roles,
        Structure structure) {
    static Blueprint read(Transaction transaction, CopyRequest request, boolean whole) {
        Session source = transaction.session();
        String reader = source.text("SELECT current_user");
        String role = request.role() == null ? reader : request.role();
        Settings settings = Settings.read(source, role).forRequest(request, role);
        Structure structure = Structure.read(source, request.statements(), whole, settings.path(), role);
        return new Blueprint(
                transaction.major(),
                transaction.moment(),
                reader,
                settings,
                Locales.read(source, structure),
                Extensions.read(source),
                Roles.read(source, structure, request.role()),
                request.filling() instanceof Filling.Real ? structure : structure.edited(Blueprint::withoutPosition));
    }

    /**
     * Returns as gaps the tables and columns that the request needs and the source's role may not read.
     *
     * @throws Failure if every statement that reads a table runs into such a gap
     */
    public Gaps unreadable(CopyRequest request) {
        Gaps gaps = new Gaps();
        // A column's statistics are shown only to those who may read the column.
        if (request.filling() instanceof Filling.Real || request.filling() instanceof Filling.Shaped) {
            Permissions.check(reaches(request), reader, gaps);
        }
        return gaps;
    }

    /** Returns the role whose row security applies to statements, if the user named one. */
    public Optional<String> role() {
        return Optional.ofNullable(roles.actor()).map(Roles.Member::name);
    }

    Blueprint with(Settings otherSettings, Structure otherStructure) {
        return new Blueprint(major, moment, reader, otherSettings, locales, extensions, roles, otherStructure);
    }

    /** Returns the objects that each statement reaches, or nothing if the tables are to stay empty. */
    private List<Reach> reaches(CopyRequest request) {
        return request.rows() ? request.statements().stream().map(this::reach).toList() : List.of();
    }

    /** Returns the tables that the statements read and, if the request asks, their readable parent tables. */
    List<SourceTable> tablesToFill(CopyRequest request, Gaps gaps) {
        List<Reach> reaches = new ArrayList<>(reaches(request));
        if (request.withParents()) {
            Reach.parents(Reach.unobstructed(reaches, gaps), structure).stream()
                    .map(parent -> reach("TABLE " + parent.name().sql()))
                    .filter(reach -> request.filling() instanceof Filling.Synthetic || Permissions.allow(reach, reader))
                    .forEach(reaches::add);
        }
        return Reach.unobstructed(reaches, gaps);
    }

    /** Drops a sequence's second statement, which sets its position. That position is a value from the rows. */
    private static Structure.Entry withoutPosition(Structure.Entry entry) {
        Definition definition = entry.definition();
        return definition.kind() == Definition.Kind.SEQUENCE
                ? new Structure.Entry(
                        definition.with(definition.kind(), definition.steps().subList(0, 1), ""), null, entry.links())
                : entry;
    }

    /** Whether the statement, with its views and policies, uses only built-in functions, operators and casts. */
    public boolean callsOnlyBuiltIns(String statement) {
        return reach(statement).objects().stream()
                .noneMatch(object -> Set.of("pg_proc", "pg_operator", "pg_cast")
                        .contains(object.id().catalog()));
    }

    /** Returns the source's settings that affect plans and results. */
    public Map<String, String> settingValues() {
        return settings.values();
    }

    /** Like {@link #reach}, but also includes the objects that the materialized views were filled from. */
    Reach reachWithOrigins(String statement) {
        return Reach.of(statement, structure, roles.filtered(), true);
    }

    Reach reach(String statement) {
        return Reach.of(statement, structure, roles.filtered(), false);
    }
}
