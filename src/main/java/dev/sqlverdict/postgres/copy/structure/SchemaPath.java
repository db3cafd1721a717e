package dev.sqlverdict.postgres.copy.structure;

import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.SqlWords;
import java.util.List;
import java.util.stream.Stream;

/** Lists the schemas in which an unqualified name is looked up. */
public record SchemaPath(List<String> schemas) {
    /** Parses the setting's text, and replaces {@code "$user"} with the role's name. */
    public static SchemaPath parse(String setting, String role) {
        return new SchemaPath(SqlWords.of(setting).bareNames().stream()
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
