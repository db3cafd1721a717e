package dev.sqlverdict.verify.witness;

import dev.sqlverdict.generate.Dataset;
import dev.sqlverdict.generate.GeneratedRow;
import dev.sqlverdict.sql.Name;
import java.util.Comparator;
import java.util.List;

/** A generated database, with the values of the placeholders that are tried on it. */
record CandidateDatabase(Dataset dataset, GeneratedRow parameters) {
    static final Comparator<CandidateDatabase> BY_SIZE =
            Comparator.comparing(candidate -> candidate.rows().size());

    List<GeneratedRow> rows() {
        return dataset.rows();
    }

    List<GeneratedRow> rowsOf(Name table) {
        return rows().stream().filter(row -> row.table().equals(table)).toList();
    }

    CandidateDatabase refreshedAt(List<GeneratedRow> earlierRows) {
        return new CandidateDatabase(dataset.refreshedAt(earlierRows), parameters);
    }

    CandidateDatabase replacing(GeneratedRow row, GeneratedRow changed) {
        return with(
                rows().stream().map(each -> each.equals(row) ? changed : each).toList());
    }

    CandidateDatabase with(List<GeneratedRow> rows) {
        return new CandidateDatabase(dataset.with(rows), parameters);
    }
}
