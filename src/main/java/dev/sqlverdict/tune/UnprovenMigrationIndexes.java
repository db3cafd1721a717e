package dev.sqlverdict.tune;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.sqlverdict.analysis.IndexExpressions;
import dev.sqlverdict.analysis.References;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.MigratedSandbox;
import dev.sqlverdict.evidence.Trial;
import dev.sqlverdict.evidence.Verdict;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.parse.SqlParser;
import dev.sqlverdict.verify.VerdictRules;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import dev.sqlverdict.workload.Workload;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells why the sandbox cannot decide on an index of a migration. If no statement tests the index's columns, there is
 * no doubt, since that holds on any rows.
 */
record UnprovenMigrationIndexes(MigratedSandbox migrated, Verifier verifier, List<Workload.Skipped> skipped) {

    /**
     * Returns the reason to doubt the verdict, if any. One gain beyond doubt settles an acceptance, and one such loss a
     * regression. Otherwise every statement that may use the index has to be beyond doubt.
     */
    Optional<String> about(Change.Ddl change, Verdict verdict, List<Trial> trials) {
        List<Statement> deciding = trials.stream()
                .filter(verdict.accepted() ? VerdictRules::gains : VerdictRules::regresses)
                .map(trial -> verifier.statement(trial.statement()))
                .toList();
        if (deciding.stream().anyMatch(statement -> about(statement).isEmpty())) {
            return Optional.empty();
        }
        IndexDefinition index = change instanceof Change.DropIndex drop
                ? drop.index().definition()
                : ((Change.AddIndex) change).definition();
        return Streams.concat(
                        trials.stream().map(trial -> about(verifier.statement(trial.statement()))),
                        verifier.statements().stream()
                                .filter(statement -> mayUse(statement, index))
                                .map(this::about),
                        skipped.stream()
                                .filter(statement -> mayUse(statement, index))
                                .map(statement -> Optional.of(statement.name() + " might use it, but was skipped")))
                .flatMap(Optional::stream)
                .findFirst();
    }

    boolean mayUse(Statement statement, Change.AddIndex index) {
        return mayUse(statement, index.definition());
    }

    private boolean mayUse(Statement statement, IndexDefinition index) {
        return verifier.usage().hidesWork(statement)
                || (reads(statement, index.table())
                        && mentions(
                                Sets.union(References.columnNames(parsed(statement)), testedColumns(statement)),
                                index));
    }

    private boolean mayUse(Workload.Skipped statement, IndexDefinition index) {
        Node root = SqlParser.statementOrOpaque(statement.sql(), dialect()).root();
        String table = index.table().name();
        boolean namesTable = References.possibleNames(root).contains(table)
                || References.tableNames(root).stream()
                        .anyMatch(name -> name.name().equals(table));
        return namesTable && mentions(References.columnNames(root), index);
    }

    Optional<String> about(Statement statement) {
        Stream<String> blank = migrated.blank().entrySet().stream()
                .filter(table -> reads(statement, table.getKey()))
                .flatMap(table -> Sets.intersection(table.getValue(), testedColumns(statement)).stream()
                        .map(column ->
                                "%s.%s is new, and the sandbox's rows say nothing of what it will hold; a snapshot taken once it is in use would settle it"
                                        .formatted(
                                                Quoting.identifier(
                                                        table.getKey().name()),
                                                Quoting.identifier(column))))
                .sorted();
        return blank.findFirst()
                .or(() ->
                        UnprovenTimings.about(statement, verifier.measure(statement, Proposal.NONE), migrated.copy()));
    }

    private boolean reads(Statement statement, Name table) {
        return verifier.usage().tables(statement).contains(verifier.catalog().rootName(table));
    }

    /** Finds the columns by which the statement filters, joins, groups or orders, also within views. */
    private Set<String> testedColumns(Statement statement) {
        Stream<Node> planned = verifier.measure(statement, Proposal.NONE).samples().stream()
                .flatMap(sample -> sample.plan().root().nodes())
                .flatMap(step -> Maps.filterKeys(
                        step.details(), key -> key.endsWith("Cond") || key.endsWith("Filter") || key.endsWith("Key"))
                        .values()
                        .stream())
                .flatMap(List::stream)
                .map(text -> SqlParser.sortKeyOrOpaque(text, dialect()).root());
        return Stream.concat(conditionsAndKeys(parsed(statement)), planned)
                .flatMap(node -> References.columnNames(node).stream())
                .collect(toImmutableSet());
    }

    /** Finds the conditions, groups and sort keys of a statement. An unparsed statement counts as a whole. */
    private static Stream<Node> conditionsAndKeys(Node statement) {
        return Streams.<Node>concat(
                Stream.of(statement).filter(Expr.Opaque.class::isInstance),
                statement.all(Select.class).stream()
                        .flatMap(select -> Streams.concat(
                                select.where().stream(), select.groupBy().stream(), select.having().stream())),
                statement.all(FromItem.class).stream().flatMap(entry -> entry.on().stream()),
                statement.all(Dml.class).stream().flatMap(write -> write.where().stream()),
                statement.all(SortKey.class).stream());
    }

    private boolean mentions(Set<String> names, IndexDefinition index) {
        Table table = verifier.catalog().table(index.table()).orElseThrow();
        return IndexExpressions.of(index, dialect()).stream()
                .flatMap(expr -> IndexExpressions.columns(expr, table).stream())
                .anyMatch(column -> names.contains(column.name()));
    }

    private Node parsed(Statement statement) {
        return statement.parsed(dialect()).root();
    }

    private Dialect dialect() {
        return verifier.catalog().dialect();
    }
}
