package dev.sqlverdict.postgres.copy.structure;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Identifies an object of the source by the system catalog that lists it and its oid there. */
public record ObjectId(String catalog, long oid) {
    static ObjectId read(ResultSet row, String prefix) throws SQLException {
        return new ObjectId(row.getString(prefix + "catalog"), row.getLong(prefix + "oid"));
    }

    public static ObjectId relation(long oid) {
        return new ObjectId("pg_class", oid);
    }

    @JsonCreator
    static ObjectId parse(String text) {
        int colon = text.indexOf(':');
        return new ObjectId(text.substring(0, colon), Long.parseLong(text.substring(colon + 1)));
    }

    @JsonValue
    String text() {
        return catalog + ":" + oid;
    }

    /** Whether initdb made it, so that every server has it. */
    boolean builtIn() {
        return oid < 16384 && !catalog.equals("pg_collation");
    }
}
