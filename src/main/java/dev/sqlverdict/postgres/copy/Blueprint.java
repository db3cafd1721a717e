package dev.sqlverdict.postgres.copy;

import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.Structure;
import java.time.Instant;
import java.util.List;

/** All that a database like the source is made from, rows and statistics aside. */
public record Blueprint(
        int major,
        Instant moment,
        Structure structure,
        Settings settings,
        Locales locales,
        Extensions extensions,
        Roles roles) {
    static Blueprint read(Transaction transaction, CopyRequest request) {
        Session source = transaction.session();
        String role = request.role() == null ? source.text("SELECT current_user") : request.role();
        Settings settings = Settings.read(source, role, request.searchPath());
        Structure structure = Structure.read(source, request.statements(), settings.path(), role);
        return new Blueprint(
                transaction.major(),
                transaction.moment(),
                structure,
                settings,
                new Locales(source, structure),
                new Extensions(source),
                new Roles(source, structure, request.role()));
    }

    /** One for each statement, or none if the tables stay empty. */
    List<Reach> reaches(CopyRequest request) {
        return request.rows() ? request.statements().stream().map(this::reach).toList() : List.of();
    }

    Reach reach(String statement) {
        return Reach.of(statement, structure, roles.filtered());
    }
}
