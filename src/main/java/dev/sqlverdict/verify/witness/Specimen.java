package dev.sqlverdict.verify.witness;

import dev.sqlverdict.generate.Dataset;
import dev.sqlverdict.generate.Row;
import java.util.List;

/** A generated database, with the values of the placeholders that are tried on it. */
record Specimen(Dataset dataset, Row parameters) {
    List<Row> rows() {
        return dataset.rows();
    }

    Specimen with(List<Row> rows) {
        return new Specimen(dataset.with(rows), parameters);
    }
}
