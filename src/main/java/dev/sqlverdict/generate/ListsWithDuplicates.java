package dev.sqlverdict.generate;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sqlverdict.analysis.UsedTerms;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Node;
import java.util.List;
import java.util.stream.Stream;

/** Generates lists that hold an element twice: arrays, JSON arrays, and texts with a separator. */
public final class ListsWithDuplicates {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final String[] SPLITTERS = {
        "string_to_array", "string_to_table", "regexp_split_to_array", "regexp_split_to_table"
    };

    private final List<String> separators;

    /** A text counts as a list if these statements split one. */
    public ListsWithDuplicates(List<Node> statements) {
        separators = statements.stream()
                .flatMap(statement -> statement.all(Expr.Call.class).stream())
                .filter(call -> List.of(SPLITTERS).contains(call.simpleName())
                        && call.arguments().size() > 1)
                .flatMap(call -> UsedTerms.literal(call.arguments().get(1)).stream())
                .distinct()
                .toList();
    }

    /** Returns the value with its elements doubled, and lists of the other value, if the type can hold a list. */
    public List<String> of(DataType type, String value, DataType otherType, String other) {
        Stream<String> lists =
                switch (type.family()) {
                    case ARRAY ->
                        Stream.concat(
                                doubled(value),
                                Stream.of(PlainValues.array(List.of(other, other)))
                                        .filter(array ->
                                                PlainValues.element(type).family() == otherType.family()));
                    case JSON ->
                        Stream.concat(
                                document(value),
                                document("[" + (NumberValues.parse(other).isPresent() ? other : JSON.valueToTree(other))
                                        + "]"));
                    case TEXT ->
                        separators.stream()
                                .flatMap(separator -> Stream.of(value + separator + value, other + separator + other));
                    default -> Stream.empty();
                };
        return lists.filter(list -> !list.equals(value) && PlainValues.fits(type, list))
                .toList();
    }

    private static Stream<String> doubled(String array) {
        return array.matches("(?s)\\{.+}")
                ? Stream.of(array.substring(0, array.length() - 1) + "," + array.substring(1))
                : Stream.empty();
    }

    private static Stream<String> document(String text) {
        try {
            JsonNode document = JSON.readTree(text);
            return repeatWithin(document) ? Stream.of(document.toString()) : Stream.empty();
        } catch (JsonProcessingException malformed) {
            return Stream.empty();
        }
    }

    /** Returns whether there was anything to repeat. */
    private static boolean repeatWithin(JsonNode node) {
        boolean repeated = false;
        for (JsonNode child : node) {
            repeated |= repeatWithin(child);
        }
        if (node instanceof ArrayNode array && !array.isEmpty()) {
            array.addAll(array.deepCopy());
            return true;
        }
        return repeated;
    }
}
