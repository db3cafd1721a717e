package dev.sqlverdict.postgres.log;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The statement in an auto_explain message, in text or JSON. */
record ExplainedQuery(String sql, Map<String, String> values) {
    private static final String TEXT = "Query Text: ";
    private static final String PARAMETERS = "\nQuery Parameters: ";
    private static final Pattern PLAN_NODE = Pattern.compile(" {2}\\(cost=[\\d.]+ rows=\\d+ width=\\d+\\)");

    /** Empty for a plan in YAML or XML. */
    static Optional<ExplainedQuery> of(String plan) {
        if (plan.startsWith("{")) {
            return JsonLog.parse(plan)
                    .map(json -> new ExplainedQuery(
                            json.path("Query Text").asText(),
                            BoundValues.of(json.path("Query Parameters").asText())));
        }
        Matcher node = PLAN_NODE.matcher(plan);
        if (!plan.startsWith(TEXT) || !node.find()) {
            return Optional.empty();
        }
        String head = plan.substring(TEXT.length(), Math.max(TEXT.length(), plan.lastIndexOf('\n', node.start())));
        int end = head.contains(PARAMETERS) ? head.indexOf(PARAMETERS) : head.length();
        return Optional.of(new ExplainedQuery(head.substring(0, end), BoundValues.of(head.substring(end))));
    }
}
