package dev.sqlverdict.app.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.util.List;

/**
 * Holds the results of a benchmark.
 *
 * @param cases the queries that could be measured
 * @param withReference whether known fixes were given, so that "no change" can pass
 * @param startScore the score without any change
 * @param series the rules first, and then each model's one-shot series and loop series
 */
public record BenchResults(
        String source,
        List<String> cases,
        boolean withReference,
        double startScore,
        List<BenchSeries> series,
        List<String> notes) {
    public String json() {
        return new ObjectMapper()
                        .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                        .valueToTree(this)
                        .toPrettyString()
                + "\n";
    }

    public String text() {
        return new BenchText(this).text();
    }
}
