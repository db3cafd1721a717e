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
 * All that a database like the source is made from, rows and statistics aside. Snapshots store it, so the names of its
 * records' components are a file format.
 *
 * @param reader the source's role that read it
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
        Settings settings = Settings.read(source, role).under(request, role);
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
     * What the reader may not read of all that the request needs.
     *
     * @throws Failure if no statement that reads a table is left
     */
    public Gaps unreadable(CopyRequest request) {
        Gaps gaps = new Gaps();
        // A column's statistics are shown only to those who may read the column.
        if (request.filling() instanceof Filling.Real || request.filling() instanceof Filling.Shaped) {
            Permissions.check(reaches(request), reader, gaps);
        }
        return gaps;
    }

    /** Under whose row security statements run. */
    public Optional<String> role() {
        return Optional.ofNullable(roles.actor()).map(Roles.Member::name);
    }

    Blueprint with(Settings otherSettings, Structure otherStructure) {
        return new Blueprint(major, moment, reader, otherSettings, locales, extensions, roles, otherStructure);
    }

    /** One for each statement, or none if the tables stay empty. */
    private List<Reach> reaches(CopyRequest request) {
        return request.rows() ? request.statements().stream().map(this::reach).toList() : List.of();
    }

    /** The tables that get rows: those that the statements read and, if asked for, their parents as far as these may be read. */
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

    /** A sequence's second step gives it the source's position, which is a value from the rows. */
    private static Structure.Entry withoutPosition(Structure.Entry entry) {
        Definition definition = entry.definition();
        return definition.kind() == Definition.Kind.SEQUENCE
                ? new Structure.Entry(
                        definition.with(definition.kind(), definition.steps().subList(0, 1), ""), null, entry.links())
                : entry;
    }

    /** Whether the statement, with its views and policies, calls no function, operator or cast but the server's own. */
    public boolean callsOnlyBuiltIns(String statement) {
        return reach(statement).objects().stream()
                .noneMatch(object -> Set.of("pg_proc", "pg_operator", "pg_cast")
                        .contains(object.id().catalog()));
    }

    /** The settings that shape plans and results. */
    public Map<String, String> settingValues() {
        return settings.values();
    }

    /** With what the statement's materialized views were filled from. */
    Reach reachWithOrigins(String statement) {
        return Reach.of(statement, structure, roles.filtered(), true);
    }

    Reach reach(String statement) {
        return Reach.of(statement, structure, roles.filtered());
    }
}
