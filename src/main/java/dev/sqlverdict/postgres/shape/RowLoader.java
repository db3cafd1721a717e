package dev.sqlverdict.postgres.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.generate.bulk.ColumnValues;
import dev.sqlverdict.generate.bulk.GeneratedTable;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.CopyTarget;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Prefix;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.parse.SqlPrinter;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.postgresql.copy.CopyIn;

/** Streams generated rows into a sandbox with COPY, and leaves out those that would fail a check. */
final class RowLoader {
    private static final int BUFFER_CHARACTERS = 1 << 16;
    private static final Escaper COPY_TEXT = Escapers.builder()
            .addEscape('\\', "\\\\")
            .addEscape('\t', "\\t")
            .addEscape('\n', "\\n")
            .addEscape('\r', "\\r")
            .build();

    private final CopyTarget site;
    private final ConstraintViolationRemover remover;
    private final Map<Name, SourceTable> sources;
    private final List<GeneratedTable> tables;
    private final long total;
    private final AtomicLong written = new AtomicLong();

    RowLoader(CopyTarget site, Catalog catalog, List<SourceTable> sources, List<GeneratedTable> tables) {
        this.site = site;
        this.remover = new ConstraintViolationRemover(catalog, tables);
        this.sources = Maps.uniqueIndex(sources, SourceTable::name);
        this.tables = tables.stream()
                .sorted(Comparator.comparing(table -> -table.rows()))
                .toList();
        total = tables.stream().mapToLong(GeneratedTable::rows).sum();
    }

    void load() {
        site.runInParallel(tables, (owner, table) -> {
            SourceTable source = requireNonNull(sources.get(table.table().name()));
            site.writable(source, () -> load(owner, table, source));
        });
        try (Session owner = site.openOwner()) {
            remover.finish(owner);
        }
        remover.losses().ifPresent(site.gaps()::note);
    }

    private void load(Session owner, GeneratedTable generated, SourceTable source) {
        Table table = generated.table();
        try {
            owner.execute("BEGIN");
            // FREEZE sets the visibility map, and needs a table that was emptied in the same transaction.
            if (source.storesRows()) {
                owner.execute("TRUNCATE ONLY " + table.name());
            }
            remover.removeViolations(owner, generated, copy(owner, generated, source.storesRows()));
            owner.execute("COMMIT");
        } catch (StatementFailure failure) {
            CopyTarget.rethrowIfFatal(failure);
            owner.execute("ROLLBACK");
            remover.removeViolations(owner, generated, 0);
            String cause = "no rows could be generated for " + table.name() + ": " + failure.getMessage();
            site.gaps().markUnusable(source.id(), cause);
            site.gaps().note("A table is empty: " + cause + ".");
        }
    }

    private long copy(Session owner, GeneratedTable table, boolean freeze) {
        List<Column> columns = table.table().columns().stream()
                .filter(column -> !column.generated())
                .toList();
        ColumnValues[] cells =
                columns.stream().map(column -> table.cells(column.name())).toArray(ColumnValues[]::new);
        String filter = Stream.concat(
                        columns.stream()
                                .filter(column -> !column.nullable() && !table.isDistinct(column.name()))
                                .map(column -> Quoting.identifier(column.name()) + " IS NOT NULL"),
                        table.checks().stream()
                                .filter(check -> !check.readsGenerated())
                                .map(check -> SqlPrinter.print(withoutNot(check.tree()), Dialect.POSTGRESQL)))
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
                append(text, cells, row);
                if (text.length() > BUFFER_CHARACTERS || row == table.rows() - 1) {
                    byte[] bytes = text.toString().getBytes(UTF_8);
                    target.writeToCopy(bytes, 0, bytes.length);
                    text.setLength(0);
                    String name = table.table().name().sql();
                    site.progress().report("Generating rows", written.addAndGet(row + 1 - reported), total, name);
                    reported = row + 1;
                }
            }
            return target.endCopy();
        } catch (SQLException exception) {
            throw Session.failure(exception);
        }
    }

    private static void append(StringBuilder text, ColumnValues[] cells, long row) {
        for (int column = 0; column < cells.length; column++) {
            if (column > 0) {
                text.append('\t');
            }
            String value = cells[column].at(row);
            text.append(value == null ? "\\N" : COPY_TEXT.escape(value));
        }
        text.append('\n');
    }

    /** COPY folds a NOT into the comparison below it, and then fails to find that operator's function. */
    private static Expr withoutNot(Expr check) {
        return Mapper.deep(node -> node instanceof Prefix not && not.operator().is(Operator.NOT)
                        ? new Infix(Constant.TRUE, Operator.GREATER, withoutNot(not.operand()))
                        : null)
                .on(check);
    }
}
