package dev.sqlverdict.postgres.copy.structure;

import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.SqlWords;
import java.util.List;
import java.util.stream.Stream;

/** The schemas in which a name without one is looked for. */
public record SearchPath(List<String> schemas) {
    /** From the setting's text, with {@code "$user"} replaced by the role's name. */
    public static SearchPath parse(String setting, String role) {
        return new SearchPath(SqlWords.of(setting).bareNames().stream()
                .map(schema -> schema.equals("$user") ? role : schema)
                .filter(schema -> !schema.isEmpty())
                .toList());
    }

    public String setting() {
        return Quoting.identifiers(schemas);
    }

    List<String> withCatalog() {
        return schemas.contains("pg_catalog")
                ? schemas
                : Stream.concat(Stream.of("pg_catalog"), schemas.stream()).toList();
    }
}
