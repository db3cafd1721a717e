package dev.sqlverdict.generate;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.sqlverdict.analysis.UsedTerms;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Generates JSON documents with the keys and values that an expression looks for, and near misses. */
public final class JsonDocuments {
    static final List<String> EDGES = List.of("{}", "[]", "null");

    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final int MAX_VALUES = 4;
    private static final int MAX_INDEX = 100;
    private static final Set<String> OTHER_READERS =
            Set.of("json", "jsonb", "json_insert", "json_patch", "json_remove", "json_replace", "json_set");
    private static final Set<String> PATH_READERS =
            Set.of("json_extract", "jsonb_extract", "json_type", "json_array_length", "json_each", "json_tree");
    private static final Set<String> ELEMENT_READERS = Set.of("json_array_length", "json_each", "json_tree");
    /** One step of a JSON path: a quoted key, a bare key or an array index. */
    private static final Pattern PATH_STEP = Pattern.compile("\\.\"([^\"]*)\"|\\.([^.\\[]+)|\\[#?(-?\\d+)]");

    private JsonDocuments() {}

    /** Returns the operand that the expression's outermost operator or function reads as a JSON document, if any. */
    public static Optional<Expr> documentOperand(Expr expr) {
        if (expr instanceof Expr.Call call
                && (PATH_READERS.contains(call.simpleName()) || OTHER_READERS.contains(call.simpleName()))) {
            return call.arguments().stream().findFirst();
        }
        return expr instanceof Infix infix && infix.is(Operator.of("->"), Operator.of("->>"))
                ? Optional.of(infix.left())
                : Optional.empty();
    }

    static Stream<String> exact(ValueHint hint) {
        return documents(hint).stream().map(JsonNode::toString);
    }

    static Stream<String> near(ValueHint hint) {
        return documents(hint).stream().flatMap(JsonDocuments::variants).map(JsonNode::toString);
    }

    /** Documents that may satisfy several expressions at once. */
    static Stream<String> combined(List<ValueHint> hints) {
        List<JsonNode> parts = hints.stream()
                .flatMap(hint -> documents(hint).stream().limit(1))
                .toList();
        return Stream.of(parts, Lists.reverse(parts))
                .flatMap(order -> order.stream().reduce(JsonDocuments::merged).stream())
                .flatMap(all -> Stream.concat(Stream.of(all), variants(all)))
                .map(JsonNode::toString);
    }

    private static List<JsonNode> documents(ValueHint hint) {
        List<String> path = new ArrayList<>();
        List<String> literals = new ArrayList<>();
        read(hint.tree(), path, literals);
        List<JsonNode> values = new ArrayList<>(Lists.transform(literals, JsonDocuments::parsed));
        List<JsonNode> documents = new ArrayList<>();
        if (hint.uses("?|", "?&", "jsonb_exists", "jsonb_extract_path_text", "jsonb_extract_path")) {
            literals.forEach(key -> documents.add(nested(List.of(key), parsed("1"))));
        }
        if (values.isEmpty()) {
            values.addAll(List.of(parsed("1"), parsed("a"), parsed("true")));
        }
        values.stream().limit(MAX_VALUES).forEach(value -> documents.add(nested(path, value)));
        if (hint.uses("json_each", "json_tree") && !path.isEmpty()) {
            // These also walk objects, so a literal may be a key.
            literals.forEach(key ->
                    documents.add(nested(Expr.concat(path.subList(0, path.size() - 1), List.of(key)), values.get(0))));
        }
        if (path.size() > 1) {
            documents.add(path.stream()
                    .map(key -> nested(List.of(key), values.get(0)))
                    .reduce(JsonDocuments::merged)
                    .orElseThrow());
        }
        return documents;
    }

    /**
     * Sorts the literals of an expression into the keys that it follows and the other values, each in the order of the
     * text.
     */
    private static void read(Node node, List<String> path, List<String> values) {
        if (node instanceof Infix step && !keys(step).isEmpty()) {
            read(step.left(), path, values);
            path.addAll(keys(step));
        } else if (node instanceof Expr.Call call && PATH_READERS.contains(call.simpleName())) {
            call.arguments().stream().limit(1).forEach(document -> read(document, path, values));
            call.arguments().stream()
                    .skip(1)
                    .limit(1)
                    .forEach(text ->
                            UsedTerms.literal(text).map(JsonDocuments::steps).ifPresent(path::addAll));
            if (ELEMENT_READERS.contains(call.simpleName())) {
                path.add("0");
            }
        } else if (node instanceof Constant || node instanceof Opaque) {
            values.addAll(UsedTerms.in(node).literals());
        } else {
            node.children().forEach(child -> read(child, path, values));
        }
    }

    /** The keys that an operator looks up in its left operand, if they are literals. */
    private static List<String> keys(Infix step) {
        if (step.is(Operator.SUBSCRIPT)) {
            return UsedTerms.in(step.right()).literals();
        }
        Optional<String> key = UsedTerms.literal(step.right());
        return switch (step.operator().symbol()) {
            case "->", "->>" -> key.map(JsonDocuments::steps).orElse(List.of());
            case "?" -> key.stream().toList();
            case "#>", "#>>" -> key.map(ValueHint::elements).orElse(List.of());
            default -> List.of();
        };
    }

    /** Returns the keys and indexes of a JSON path such as {@code $.a.b[0]}. Any other text is a single key. */
    private static List<String> steps(String text) {
        return !text.matches("(?s)\\$([.\\[].*)?")
                ? List.of(text)
                : PATH_STEP
                        .matcher(text)
                        .results()
                        .map(step -> Strings.nullToEmpty(step.group(1))
                                + Strings.nullToEmpty(step.group(2))
                                + Strings.nullToEmpty(step.group(3)))
                        .toList();
    }

    private static JsonNode nested(List<String> path, JsonNode value) {
        JsonNode document = value;
        for (String key : Lists.reverse(path)) {
            Integer index = Ints.tryParse(key);
            document = index == null
                    ? JSON.createObjectNode().set(key, document)
                    : JSON.createArrayNode()
                            .addAll(Collections.nCopies(Ints.constrainToRange(index, 0, MAX_INDEX), JSON.nullNode()))
                            .add(document);
        }
        return document;
    }

    /** Returns copies of the document that each have one change, at any depth. */
    private static Stream<JsonNode> variants(JsonNode node) {
        List<JsonNode> variants = new ArrayList<>(List.of(JSON.createArrayNode().add(node), JSON.nullNode()));
        if (node instanceof ObjectNode object) {
            variants.add(object.deepCopy().put("other", 1));
            object.forEachEntry((key, value) -> {
                variants.add(object.deepCopy().without(key));
                variants(value)
                        .forEach(variant -> variants.add(object.deepCopy().set(key, variant)));
            });
        } else if (node.isArray()) {
            variants.add(JSON.createArrayNode());
            node.forEach(element -> variants.addAll(List.of(
                    element,
                    JSON.createArrayNode().add(element).add(element),
                    JSON.createArrayNode().add("other").add(element))));
        } else if (node.isNumber()) {
            BigDecimal number = node.decimalValue();
            variants.addAll(List.of(
                    TextNode.valueOf(node.asText()),
                    parsed(number.add(BigDecimal.ONE).toString()),
                    parsed(number.subtract(BigDecimal.ONE).toString()),
                    parsed(number.add(BigDecimal.TEN).toString()),
                    TextNode.valueOf(number.add(BigDecimal.ONE).toString()),
                    TextNode.valueOf(number.subtract(BigDecimal.ONE).toString()),
                    parsed(Double.toString(number.doubleValue()))));
        } else {
            variants.addAll(List.of(
                    node.isTextual() ? parsed(node.asText()) : TextNode.valueOf(node.asText()),
                    TextNode.valueOf(node.asText().toUpperCase(Locale.ROOT)),
                    node.isBoolean() ? parsed(Boolean.toString(!node.asBoolean())) : TextNode.valueOf("other")));
        }
        return variants.stream();
    }

    private static JsonNode merged(JsonNode first, JsonNode second) {
        if (!(first instanceof ObjectNode object) || !second.isObject()) {
            return first;
        }
        ObjectNode both = object.deepCopy();
        second.forEachEntry((key, value) -> both.set(key, both.has(key) ? merged(both.get(key), value) : value));
        return both;
    }

    /** Text that is not JSON stands for a string. */
    private static JsonNode parsed(String text) {
        try {
            return text.isBlank() ? TextNode.valueOf(text) : JSON.readTree(text);
        } catch (JsonProcessingException notJson) {
            return TextNode.valueOf(text);
        }
    }
}
