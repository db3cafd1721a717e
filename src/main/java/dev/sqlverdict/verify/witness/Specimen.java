package dev.sqlverdict.verify.witness;

import dev.sqlverdict.generate.Dataset;
import dev.sqlverdict.generate.Row;
import dev.sqlverdict.sql.Name;
import java.util.Comparator;
import java.util.List;

/** A generated database, with the values of the placeholders that are tried on it. */
record Specimen(Dataset dataset, Row parameters) {
    static final Comparator<Specimen> BY_SIZE =
            Comparator.comparing(specimen -> specimen.rows().size());

    List<Row> rows() {
        return dataset.rows();
    }

    List<Row> rowsOf(Name table) {
        return rows().stream().filter(row -> row.table().equals(table)).toList();
    }

    Specimen refreshedAt(List<Row> earlierRows) {
        return new Specimen(dataset.refreshedAt(earlierRows), parameters);
    }

    Specimen replacing(Row row, Row changed) {
        return with(
                rows().stream().map(each -> each.equals(row) ? changed : each).toList());
    }

    Specimen with(List<Row> rows) {
        return new Specimen(dataset.with(rows), parameters);
    }
}
