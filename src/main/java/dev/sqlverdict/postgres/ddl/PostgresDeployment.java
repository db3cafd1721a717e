package dev.sqlverdict.postgres.ddl;

import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Deployment;
import dev.sqlverdict.postgres.catalog.IndexProperties;
import dev.sqlverdict.postgres.copy.SourceDefinitions;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Writes changes as psql scripts. Each first checks that every object it names is absent or is the one that was judged.
 * What is new comes next, and must be valid before anything is dropped.
 */
public final class PostgresDeployment implements Deployment {
    /** The changes under their final names, which are the same for both scripts. */
    private record Work(
            List<Change.AddExtension> extensions,
            List<IndexPart> added,
            List<Change.AddStatistics> statistics,
            List<IndexPart> dropped,
            List<Replaced> replaced) {}

    /** @param original the statement that makes the object as the source has it */
    private record Replaced(Change.Replacement change, String original) {
        String proposed() {
            return change.sql();
        }

        List<String> row() {
            return List.of(
                    change instanceof Change.ReplaceView ? "view" : "routine",
                    change.signature(),
                    original,
                    proposed());
        }
    }

    private final Catalog catalog;
    private final Set<String> installed;
    private final SourceDefinitions source;

    /** @param installed the extensions that the source has, which neither script touches */
    public PostgresDeployment(Catalog catalog, Set<String> installed, SourceDefinitions source) {
        this.catalog = catalog;
        this.installed = Set.copyOf(installed);
        this.source = source;
    }

    @Override
    public String apply(List<Change.Ddl> changes) {
        Work work = work(changes);
        PsqlScript script = start(work);
        script.addTransaction(work.extensions().stream().map(Change::sql));
        create(script, work.added());
        script.addTransaction(work.statistics().stream()
                .map(statistics ->
                        "CREATE STATISTICS IF NOT EXISTS " + statistics.name().sql() + " " + statistics.body()));
        analyze(script, work.added(), work.statistics());
        replace(script, work, Replaced::proposed);
        script.addTransaction(Stream.concat(
                work.added().isEmpty() ? Stream.empty() : checkIndexes(work.dropped()),
                warnOfUnknownProperties(work.dropped())));
        drop(
                script,
                work.dropped().stream().filter(part -> part.parent() == null).toList());
        return script.text();
    }

    @Override
    public String undo(List<Change.Ddl> changes) {
        Work work = work(changes);
        PsqlScript script = start(work);
        create(script, work.dropped());
        script.add(work.dropped().stream().flatMap(part -> source.properties(part.name()).statements().stream()));
        analyze(script, work.dropped(), List.of());
        replace(script, work, Replaced::original);
        script.addTransaction(work.statistics().stream()
                .map(statistics ->
                        "DROP STATISTICS IF EXISTS " + statistics.name().sql()));
        // A part goes with its parent, unless the script that made it stopped before attaching it.
        drop(script, work.added());
        script.addTransaction(work.extensions().stream()
                .map(extension -> "DROP EXTENSION IF EXISTS " + Quoting.identifier(extension.name())));
        return script.text();
    }

    private Work work(List<Change.Ddl> changes) {
        Proposal proposal = Proposal.NONE.with(changes);
        Namespace names = new Namespace(catalog);
        List<Change.AddIndex> indexes = proposal.all(Change.AddIndex.class);
        Stream<String> extensions = Stream.concat(
                proposal.all(Change.AddExtension.class).stream().map(Change.AddExtension::name),
                indexes.stream().flatMap(index -> IndexExtensions.neededBy(index.definition(), catalog)));
        return new Work(
                extensions
                        .distinct()
                        .filter(name -> !installed.contains(name))
                        .map(Change.AddExtension::new)
                        .toList(),
                indexes.stream()
                        .flatMap(index -> IndexPart.of(index, catalog, names).stream())
                        .filter(part -> part.kind() != IndexPart.Kind.CHUNK)
                        .toList(),
                proposal.all(Change.AddStatistics.class).stream()
                        .map(names::claim)
                        .toList(),
                proposal.all(Change.DropIndex.class).stream()
                        .flatMap(drop -> IndexPart.of(drop.index(), catalog).stream())
                        .filter(part -> part.kind() != IndexPart.Kind.CHUNK)
                        .toList(),
                proposal.all(Change.Replacement.class).stream()
                        .map(change -> new Replaced(change, source.original(change)))
                        .toList());
    }

    private PsqlScript start(Work work) {
        PsqlScript script = new PsqlScript(catalog.searchPath());
        script.addTransaction(checkIndexes(
                Stream.concat(work.added().stream(), work.dropped().stream()).toList()));
        script.addTransaction(PsqlScript.check(
                "check-statistics.sql",
                Lists.transform(
                        work.statistics(),
                        statistics -> List.of(
                                Quoting.identifier(statistics.name().schema()),
                                statistics.name().name(),
                                statistics.body()))));
        if (!work.added().isEmpty()
                || !work.dropped().isEmpty()
                || !work.statistics().isEmpty()) {
            script.addTransaction(checkReplacements(work));
        }
        return script;
    }

    private static Stream<String> checkIndexes(List<IndexPart> parts) {
        return PsqlScript.check(
                "check-indexes.sql",
                Lists.transform(
                        parts,
                        part -> List.of(
                                part.name().sql(),
                                part.table().sql(),
                                part.definition().body())));
    }

    private static Stream<String> checkReplacements(Work work) {
        return PsqlScript.check("check-replacements.sql", Lists.transform(work.replaced(), Replaced::row));
    }

    private static Stream<String> checkValidity(List<IndexPart> parts, String message) {
        return PsqlScript.check(
                "check-validity.sql",
                Lists.transform(parts, part -> List.of(part.name().sql())),
                Quoting.literal(message));
    }

    /** A snapshot holds no comment or tablespace, and the source may have gained a property since it was read. */
    private Stream<String> warnOfUnknownProperties(List<IndexPart> parts) {
        List<List<String>> rows = Lists.transform(parts, part -> {
            IndexProperties known = source.properties(part.name());
            String moved = known.tablespace() == null
                    ? ""
                    : "ALTER INDEX " + part.name().sql() + " SET TABLESPACE " + known.tablespace() + ";";
            return List.of(part.name().sql(), moved + String.join(";", known.statements()) + ";");
        });
        return PsqlScript.check(
                "check-properties.sql", rows, IndexProperties.QUERY.indent(8).stripTrailing());
    }

    private void create(PsqlScript script, List<IndexPart> parts) {
        List<IndexPart> leaves =
                parts.stream().filter(part -> !part.partitioned()).toList();
        List<IndexPart> parents = parts.stream().filter(IndexPart::partitioned).toList();
        if (leaves.stream().anyMatch(IndexPart::dependsOnSearchPath)) {
            script.requireSearchPath();
        }
        script.add(leaves.stream().map(this::creation));
        script.addTransaction(checkValidity(
                ofKind(parts, IndexPart.Kind.TABLE),
                "an earlier build left % invalid: remove it with DROP INDEX CONCURRENTLY, and run this again"));
        script.addTransaction(checkValidity(
                ofKind(parts, IndexPart.Kind.HYPERTABLE),
                "an earlier build left % without some chunks: remove it with DROP INDEX, and run this again"));
        Stream.concat(parents.stream().map(this::creation), parts.stream().flatMap(part -> part.attach().stream()))
                .forEach(statement -> script.addTransaction(Stream.of(statement)));
        script.addTransaction(checkValidity(
                parents, "% lacks a partition that this script does not know: index that partition and attach it"));
    }

    private String creation(IndexPart part) {
        return part.createOnline(source.properties(part.name()).tablespace());
    }

    /** In one transaction, since a new definition and an old one may call each other. */
    private static void replace(PsqlScript script, Work work, Function<Replaced, String> side) {
        script.addTransaction(
                Stream.concat(checkReplacements(work), work.replaced().stream().map(side)));
    }

    private static void analyze(PsqlScript script, List<IndexPart> parts, List<Change.AddStatistics> statistics) {
        Stream<Name> indexed = parts.stream()
                .filter(part -> part.parent() == null && part.definition().hasExpression())
                .map(IndexPart::table);
        script.add(Stream.concat(indexed, statistics.stream().map(Change.AddStatistics::table))
                .distinct()
                .map(table -> "ANALYZE " + table.sql()));
    }

    private static void drop(PsqlScript script, List<IndexPart> parts) {
        parts.stream()
                .filter(part -> part.kind() != IndexPart.Kind.TABLE)
                .forEach(part -> script.addTransaction(Stream.of(part.dropOnline())));
        script.add(ofKind(parts, IndexPart.Kind.TABLE).stream().map(IndexPart::dropOnline));
    }

    private static List<IndexPart> ofKind(List<IndexPart> parts, IndexPart.Kind kind) {
        return parts.stream().filter(part -> part.kind() == kind).toList();
    }
}
