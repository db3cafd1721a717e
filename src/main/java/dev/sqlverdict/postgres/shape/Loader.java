package dev.sqlverdict.postgres.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summingLong;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import com.google.common.util.concurrent.AtomicLongMap;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Index;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.generate.bulk.Cells;
import dev.sqlverdict.generate.bulk.GeneratedTable;
import dev.sqlverdict.generate.bulk.Rule;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.Site;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.sql.Edits;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.copy.CopyIn;

/** Streams generated rows into a copy, and leaves out or deletes each that would break a constraint. */
final class Loader {
    private static final int BUFFER_CHARACTERS = 1 << 16;
    private static final double NOTABLE_LOSS = 0.1;
    private static final Escaper COPY_TEXT = Escapers.builder()
            .addEscape('\\', "\\\\")
            .addEscape('\t', "\\t")
            .addEscape('\n', "\\n")
            .addEscape('\r', "\\r")
            .build();

    private final Site site;
    private final Catalog catalog;
    private final Map<Name, SourceTable> sources;
    private final List<GeneratedTable> tables;
    private final long total;
    private final AtomicLong written = new AtomicLong();
    /** By top-most table, the rows that were generated and are not there. */
    private final AtomicLongMap<Name> lost = AtomicLongMap.create();

    private final Set<Name> untidy = Sets.newConcurrentHashSet();

    Loader(Site site, Catalog catalog, List<SourceTable> sources, List<GeneratedTable> tables) {
        this.site = site;
        this.catalog = catalog;
        this.sources = Maps.uniqueIndex(sources, SourceTable::name);
        this.tables = tables.stream()
                .sorted(Comparator.comparing(table -> -table.rows()))
                .toList();
        total = tables.stream().mapToLong(GeneratedTable::rows).sum();
    }

    void load() {
        site.share(tables, (owner, table) -> {
            SourceTable source = requireNonNull(sources.get(table.table().name()));
            site.writable(source, () -> load(owner, table, source));
        });
        try (Session owner = site.openOwner()) {
            Map<Name, Long> before;
            do {
                before = Map.copyOf(lost.asMap());
                tables.forEach(table -> mendReferences(owner, table));
            } while (!before.equals(lost.asMap()));
            untidy.forEach(table -> owner.execute("VACUUM (FREEZE) " + table));
        }
    }

    /** The tables that lack much of what was generated, as a sentence. */
    Optional<String> losses() {
        Map<Name, Long> rows = tables.stream()
                .collect(groupingBy(table -> root(table.table()), TreeMap::new, summingLong(GeneratedTable::rows)));
        return Optional.of(rows.entrySet().stream()
                        .filter(table -> lost.get(table.getKey()) > NOTABLE_LOSS * table.getValue())
                        .map(table -> "%d%% of %s"
                                .formatted(100 * lost.get(table.getKey()) / table.getValue(), table.getKey()))
                        .collect(joining(", ")))
                .filter(list -> !list.isEmpty())
                .map(list -> "Generated rows that broke a constraint were left out: " + list + ".");
    }

    private void load(Session owner, GeneratedTable generated, SourceTable source) {
        Table table = generated.table();
        try {
            owner.execute("BEGIN");
            // FREEZE sets the visibility map, and needs a table that was emptied in the same transaction.
            if (source.storesRows()) {
                owner.execute("TRUNCATE ONLY " + table.name());
            } else {
                untidy.add(table.name());
            }
            lost.addAndGet(root(table), generated.rows() - copy(owner, generated, source.storesRows()));
            Volumes.leaves(catalog, table).forEach(leaf -> mend(owner, generated, leaf));
            owner.execute("COMMIT");
        } catch (StatementFailure failure) {
            Site.rethrowIfFatal(failure);
            owner.execute("ROLLBACK");
            lost.addAndGet(root(table), generated.rows());
            String cause = "no rows could be generated for " + table.name() + ": " + failure.getMessage();
            site.gaps().lose(source.id(), cause);
            site.gaps().note("A table is empty: " + cause + ".");
        }
    }

    private long copy(Session owner, GeneratedTable table, boolean freeze) {
        List<Column> columns = table.table().columns().stream()
                .filter(column -> !column.generated())
                .toList();
        Cells[] cells =
                columns.stream().map(column -> table.cells(column.name())).toArray(Cells[]::new);
        String filter = Stream.concat(
                        columns.stream()
                                .filter(column -> !column.nullable() && !table.isDistinct(column.name()))
                                .map(column -> Quoting.identifier(column.name()) + " IS NOT NULL"),
                        table.checks().stream()
                                .filter(check -> !check.readsGenerated())
                                .map(check -> withoutNot(check.sql())))
                .map(condition -> " AND " + condition)
                .collect(joining());
        try {
            CopyIn target = owner.driver()
                    .getCopyAPI()
                    .copyIn("COPY %s FROM STDIN (FREEZE %s) WHERE true%s"
                            .formatted(table.table().name(), freeze, filter));
            StringBuilder text = new StringBuilder();
            long reported = 0;
            for (long row = 0; row < table.rows(); row++) {
                for (int column = 0; column < cells.length; column++) {
                    String value = cells[column].at(row);
                    text.append(column == 0 ? "" : "\t").append(value == null ? "\\N" : COPY_TEXT.escape(value));
                }
                if (text.append('\n').length() > BUFFER_CHARACTERS || row == table.rows() - 1) {
                    byte[] bytes = text.toString().getBytes(UTF_8);
                    target.writeToCopy(bytes, 0, bytes.length);
                    text.setLength(0);
                    site.progress()
                            .report(
                                    "Generating rows",
                                    written.addAndGet(row + 1 - reported),
                                    total,
                                    table.table().name().sql());
                    reported = row + 1;
                }
            }
            return target.endCopy();
        } catch (SQLException exception) {
            throw Session.failure(exception);
        }
    }

    /** COPY folds a NOT into the comparison below it, and then fails to find that operator's function. */
    private static String withoutNot(String check) {
        List<Token> tokens = Lexer.code(check);
        Edits edits = new Edits(check);
        IntStream.range(1, tokens.size())
                .filter(index ->
                        tokens.get(index).is("not") && tokens.get(index - 1).is("("))
                .forEach(index -> edits.replace(tokens.get(index), "true >"));
        return edits.result();
    }

    /** Deletes what COPY cannot leave out: rows that repeat a key, or that fail a check on a generated column. */
    private void mend(Session owner, GeneratedTable generated, Table leaf) {
        generated.checks().stream()
                .filter(Rule::readsGenerated)
                .forEach(check -> delete(owner, leaf, "NOT " + check.sql()));
        for (Index index : leaf.indexes()) {
            List<IndexDefinition.Key> keys = index.definition().keys();
            if (index.unique()
                    && keys.stream()
                            .noneMatch(key ->
                                    key.column().filter(generated::isDistinct).isPresent())) {
                String key =
                        keys.stream().map(each -> "(" + each.expression() + ")").collect(joining(", "));
                delete(owner, leaf, """
                        ctid = ANY (ARRAY(SELECT place FROM (
                            SELECT ctid AS place, row_number() OVER (PARTITION BY %s ORDER BY ctid) AS copy
                            FROM ONLY %s WHERE num_nulls(%1$s) = 0 AND %s) AS numbered WHERE copy > 1))""".formatted(
                        key, leaf.name(), requireNonNullElse(index.definition().predicate(), "true")));
            }
        }
    }

    /** A row whose parent is missing lets go of it if it can, since deleting it would take its own children along. */
    private void mendReferences(Session owner, GeneratedTable generated) {
        Volumes.leaves(catalog, generated.table())
                .forEach(leaf -> leaf.foreignKeys().stream()
                        .filter(key -> key.validated()
                                && (!generated.honours(key)
                                        || lost.get(root(catalog.table(key.target())
                                                        .orElseThrow()))
                                                > 0))
                        .forEach(key -> {
                            String orphan =
                                    "num_nulls(%s) = 0 AND NOT EXISTS (SELECT FROM %s AS parent WHERE (%s) = (%s))"
                                            .formatted(
                                                    columns("child", key.columns()),
                                                    key.target(),
                                                    columns("parent", key.targetColumns()),
                                                    columns("child", key.columns()));
                            Column first = leaf.column(key.columns().get(0)).orElseThrow();
                            if (key.columns().size() == 1
                                    && first.nullable()
                                    && !first.generated()
                                    && leaf.keys().stream().noneMatch(each -> each.contains(first.name()))
                                    && generated.checks().stream()
                                            .noneMatch(check -> check.columns().contains(first))) {
                                change(
                                        owner,
                                        leaf,
                                        "UPDATE ONLY %s AS child SET %s = NULL WHERE %s"
                                                .formatted(leaf.name(), Quoting.identifier(first.name()), orphan));
                            } else {
                                delete(owner, leaf, orphan);
                            }
                        }));
    }

    private void delete(Session owner, Table leaf, String condition) {
        lost.addAndGet(
                root(leaf), change(owner, leaf, "DELETE FROM ONLY " + leaf.name() + " AS child WHERE " + condition));
    }

    private long change(Session owner, Table leaf, String statement) {
        long rows = Long.parseLong(
                owner.text("WITH changed AS (" + statement + " RETURNING 1) SELECT count(*) FROM changed"));
        if (rows > 0) {
            untidy.add(leaf.name());
        }
        return rows;
    }

    private Name root(Table table) {
        return catalog.root(table).name();
    }

    private static String columns(String alias, List<String> names) {
        return names.stream()
                .map(name -> alias + "." + Quoting.identifier(name))
                .collect(joining(", "));
    }
}
