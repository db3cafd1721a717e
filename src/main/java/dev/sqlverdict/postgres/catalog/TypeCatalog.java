package dev.sqlverdict.postgres.catalog;

import static java.util.Objects.requireNonNull;

import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.DataType.Family;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Resource;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds all types of a database, and finds them by oid or name. */
public final class TypeCatalog {
    private static final int NO_MODIFIER = -1;
    private static final int HEADER_BYTES = 4;

    private record Type(
            long oid,
            String name,
            String sql,
            boolean visible,
            Family family,
            long base,
            int baseModifier,
            String baseSql,
            boolean notNull,
            long element,
            List<String> labels,
            List<String> checks) {
        boolean isDomain() {
            return base != 0;
        }
    }

    private final Map<Long, Type> byOid = new HashMap<>();
    private final Map<String, Long> byName = new HashMap<>();

    private TypeCatalog(List<Type> types) {
        for (Type type : types) {
            byOid.put(type.oid(), type);
            byName.put(type.sql(), type.oid());
            if (type.visible()) {
                byName.putIfAbsent(type.name(), type.oid());
            }
        }
    }

    /** Reads the types, which needs no privilege. */
    public static TypeCatalog read(Session session) {
        return new TypeCatalog(session.query(Resource.text(TypeCatalog.class, "types.sql"), TypeCatalog::type));
    }

    /** Returns the type without modifiers, or empty if it was created after the types were read. */
    public Optional<DataType> withOid(long oid) {
        return Optional.ofNullable(byOid.get(oid)).map(type -> of(oid, NO_MODIFIER, type.sql()));
    }

    /** Finds a type by its name without modifiers, as printed ({@code bigint[]}) or as stored ({@code _int8}). */
    public Optional<DataType> named(String name) {
        String stored =
                switch (name) {
                    case "character" -> "bpchar";
                    case "character[]" -> "_bpchar";
                    default -> name;
                };
        return Optional.ofNullable(byName.get(stored)).flatMap(this::withOid);
    }

    /** Returns the type with a modifier. {@code sql} is how {@code format_type} spells it. */
    DataType of(long oid, int modifier, String sql) {
        Type type = get(oid);
        if (type.isDomain()) {
            DataType base = of(type.base(), type.baseModifier(), type.baseSql());
            List<String> checks = Stream.concat(base.checks().stream(), type.checks().stream())
                    .toList();
            return new DataType(
                    sql,
                    base.base(),
                    base.family(),
                    base.length(),
                    base.scale(),
                    base.labels(),
                    checks,
                    base.element());
        }
        DataType element =
                switch (type.family()) {
                    case ARRAY -> of(type.element(), modifier, sql.substring(0, sql.length() - "[]".length()));
                    case RANGE -> withOid(type.element()).orElseThrow();
                    default -> null;
                };
        return new DataType(
                sql,
                type.name(),
                type.family(),
                length(type, modifier),
                scale(type, modifier),
                type.labels(),
                List.of(),
                element);
    }

    /** Whether it is a NOT NULL domain, or a domain over one. */
    boolean forbidsNull(long oid) {
        Type type = get(oid);
        return type.notNull() || (type.isDomain() && forbidsNull(type.base()));
    }

    private Type get(long oid) {
        return requireNonNull(byOid.get(oid));
    }

    private static @Nullable Integer length(Type type, int modifier) {
        return modifier == NO_MODIFIER
                ? null
                : switch (type.name()) {
                    case "varchar", "bpchar" -> modifier - HEADER_BYTES;
                    case "bit", "varbit" -> modifier;
                    case "numeric" -> (modifier - HEADER_BYTES) >> 16;
                    default -> null;
                };
    }

    private static @Nullable Integer scale(Type type, int modifier) {
        return modifier == NO_MODIFIER
                ? null
                : switch (type.family()) {
                    // The scale is the low 11 bits, read as a signed number.
                    case DECIMAL -> (modifier - HEADER_BYTES) << 21 >> 21;
                    case TIME, TIMESTAMP, TIMESTAMP_WITH_ZONE -> modifier;
                    default -> null;
                };
    }

    private static Type type(ResultSet row) throws SQLException {
        return new Type(
                row.getLong("oid"),
                row.getString("name"),
                row.getString("sql"),
                row.getBoolean("visible"),
                family(row),
                row.getLong("base"),
                row.getInt("base_modifier"),
                row.getString("base_sql"),
                row.getBoolean("not_null"),
                row.getLong("element"),
                Session.strings(row, "labels"),
                Session.strings(row, "checks"));
    }

    private static Family family(ResultSet row) throws SQLException {
        String kind = row.getString("kind");
        if (kind.equals("e")) {
            return Family.ENUM;
        } else if (kind.equals("r")) {
            return Family.RANGE;
        } else if (row.getString("sql").endsWith("[]")) {
            return Family.ARRAY;
        } else if (!row.getBoolean("built_in")) {
            return row.getString("category").equals("S") ? Family.TEXT : Family.OTHER;
        }
        return switch (row.getString("name")) {
            case "bool" -> Family.BOOLEAN;
            case "int2", "int4", "int8" -> Family.INTEGER;
            case "numeric" -> Family.DECIMAL;
            case "float4", "float8" -> Family.FLOAT;
            case "text", "varchar", "bpchar", "name" -> Family.TEXT;
            case "bytea" -> Family.BYTES;
            case "uuid" -> Family.UUID;
            case "date" -> Family.DATE;
            case "time", "timetz" -> Family.TIME;
            case "timestamp" -> Family.TIMESTAMP;
            case "timestamptz" -> Family.TIMESTAMP_WITH_ZONE;
            case "interval" -> Family.INTERVAL;
            case "json", "jsonb" -> Family.JSON;
            default -> Family.OTHER;
        };
    }
}
