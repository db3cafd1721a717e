package dev.sqlverdict.postgres.copy;

import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.Structure;
import java.time.Instant;

/** All that a database like the source is made from, rows and statistics aside. */
record Blueprint(
        Instant moment, Structure structure, Settings settings, Locales locales, Extensions extensions, Roles roles) {
    static Blueprint read(Snapshot snapshot, CopyRequest request) {
        Session source = snapshot.session();
        String role = request.role() == null ? source.text("SELECT current_user") : request.role();
        Settings settings = Settings.read(source, role, request.searchPath());
        Structure structure = Structure.read(source, request.statements(), settings.path(), role);
        return new Blueprint(
                snapshot.moment(),
                structure,
                settings,
                new Locales(source, structure),
                new Extensions(source),
                new Roles(source, structure, request.role()));
    }

    Reach reach(String statement) {
        return Reach.of(statement, structure, roles.filtered());
    }
}
