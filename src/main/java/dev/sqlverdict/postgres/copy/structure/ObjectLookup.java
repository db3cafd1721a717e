package dev.sqlverdict.postgres.copy.structure;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Resource;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Looks up the source's objects by name, and caches them. */
final class ObjectLookup {
    record Candidate(ObjectId id, Name name, String sort, boolean fromExtension) {}

    private final WriteCascades cascades;
    private final Set<String> lookedUp = new HashSet<>();
    private final ListMultimap<String, Candidate> candidates = ArrayListMultimap.create();

    ObjectLookup(List<Candidate> known, WriteCascades.Outline writes) {
        cascades = new WriteCascades(writes);
        known.forEach(candidate -> candidates.put(candidate.name().name(), candidate));
        lookedUp.addAll(candidates.keySet());
    }

    /** Returns the cached objects, sorted by name and then in the source's order. */
    List<Candidate> all() {
        return candidates.values().stream()
                .sorted(Comparator.comparing(candidate -> candidate.name().name()))
                .toList();
    }

    /** Looks up all of the source's own objects, and what any write to one may reach. */
    static ObjectLookup whole(Session source) {
        ObjectLookup objectLookup = new ObjectLookup(List.of(), WriteCascades.Outline.NONE);
        objectLookup.lookUp(
                source,
                source.query(Resource.text(ObjectLookup.class, "all-names.sql"), row -> row.getString(1)).stream());
        List<ObjectId> relations = objectLookup
                .userObjects()
                .filter(candidate -> NameMention.Use.WRITTEN.fits(candidate.sort()))
                .map(Candidate::id)
                .toList();
        return new ObjectLookup(objectLookup.all(), WriteCascades.outline(source, relations));
    }

    WriteCascades.Outline writes() {
        return cascades.outline();
    }

    /** Returns the cached objects that are neither built in nor temporary. */
    Stream<Candidate> userObjects() {
        return all().stream()
                .filter(candidate ->
                        !candidate.id().builtIn() && !candidate.name().schema().startsWith("pg_temp"));
    }

    void lookUp(Session source, Stream<String> wanted) {
        String[] names = wanted.filter(lookedUp::add).toArray(String[]::new);
        if (names.length > 0) {
            source.query(Resource.text(ObjectLookup.class, "names.sql"), ObjectLookup::candidate, (Object) names)
                    .forEach(candidate -> candidates.put(candidate.name().name(), candidate));
        }
    }

    /** Looks up the mentioned names, and the tables that the writes among them cascade to. */
    void lookUp(Session source, List<NameMention> mentions) {
        lookUp(source, mentions.stream().map(mention -> mention.name().name()));
        mentions.stream()
                .filter(mention -> mention.use() == NameMention.Use.WRITTEN)
                .forEach(write -> candidates.get(write.name().name()).stream()
                        .filter(candidate -> write.use().fits(candidate.sort()))
                        .forEach(candidate -> cascades.lookUp(source, candidate.id(), write)));
    }

    /** Returns links to the objects that the mentions may stand for, apart from built-in objects. */
    List<Dependency> resolve(Collection<NameMention> mentions, SchemaPath path) {
        return mentions.stream()
                .flatMap(mention -> resolve(mention, path)
                        .flatMap(id -> Stream.concat(
                                Stream.of(new Dependency(mention.use().link(), 0, id, 0)),
                                cascades.links(id, mention).stream())))
                .distinct()
                .toList();
    }

    private Stream<ObjectId> resolve(NameMention mention, SchemaPath path) {
        String schema = mention.name().schema();
        List<String> schemas = schema.isEmpty() ? path.withCatalog() : List.of(schema);
        List<Candidate> visible = candidates.get(mention.name().name()).stream()
                .filter(candidate -> mention.use().fits(candidate.sort())
                        && schemas.contains(candidate.name().schema()))
                .sorted(Comparator.comparing(
                        candidate -> schemas.indexOf(candidate.name().schema())))
                .limit(mention.use().overloaded() ? Long.MAX_VALUE : 1)
                .toList();
        // An extension that overloads "=" or length() is reached through its types, not through every use of that name.
        boolean builtIn = visible.stream().anyMatch(candidate -> candidate.id().builtIn());
        return visible.stream()
                .filter(candidate -> !candidate.id().builtIn() && !(builtIn && candidate.fromExtension()))
                .map(Candidate::id);
    }

    private static Candidate candidate(ResultSet row) throws SQLException {
        return new Candidate(
                ObjectId.read(row, ""),
                new Name(row.getString("schema"), row.getString("name")),
                row.getString("sort"),
                row.getBoolean("from_extension"));
    }
}
