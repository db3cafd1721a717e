package dev.sqlverdict.verify.witness;

import dev.sqlverdict.generate.Dataset;
import dev.sqlverdict.generate.Row;
import dev.sqlverdict.sql.Name;
import java.util.List;

/** A generated database, with the values of the placeholders that are tried on it. */
record Specimen(Dataset dataset, Row parameters) {
    List<Row> rows() {
        return dataset.rows();
    }

    List<Row> rowsOf(Name table) {
        return rows().stream().filter(row -> row.table().equals(table)).toList();
    }

    Specimen refreshedAt(List<Row> earlierRows) {
        return new Specimen(dataset.refreshedAt(earlierRows), parameters);
    }

    Specimen with(List<Row> rows) {
        return new Specimen(dataset.with(rows), parameters);
    }
}
