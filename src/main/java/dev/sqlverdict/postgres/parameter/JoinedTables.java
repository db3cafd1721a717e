package dev.sqlverdict.postgres.parameter;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.sqlverdict.engine.ParameterReader;
import dev.sqlverdict.engine.ParameterReader.Cell;
import dev.sqlverdict.engine.ParameterReader.Use;
import dev.sqlverdict.postgres.parameter.MarkedPlan.Mention;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Quoting;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads cells from tables joined as the statement joins them, under those of its conditions that hold no placeholder. Where that
 * finds nothing, it asks for less: each table alone, then each operand alone, then without conditions.
 */
record JoinedTables(List<Mention> mentions, List<Expression> conditions, List<Probe> probes, Sampler sampler)
        implements ParameterReader.Group {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MAX_ROWS = 2000;

    /** For a search without a sample, which may read whole tables. */
    private static final Duration SEARCH_LIMIT = Duration.ofSeconds(1);

    private static final int SEARCHED_ROWS = 100;

    private record Reading(String operand, String candidates, boolean ranked) {
        static Reading of(Probe probe) {
            return new Reading(
                    probe.operand(), probe.candidates(), probe.use().role().isBound());
        }
    }

    /** One group for each set of mentions that equalities or operands connect. */
    static List<ParameterReader.Group> of(List<Probe> probes, List<Expression> conditions, Sampler sampler) {
        MutableGraph<Mention> joins =
                GraphBuilder.undirected().allowsSelfLoops(true).build();
        Stream.concat(
                        probes.stream().map(Probe::mentions),
                        conditions.stream()
                                .filter(condition ->
                                        condition.phrase().unwrapped().contains("="))
                                .map(Expression::mentions))
                .forEach(joined -> joined.forEach(mention -> joins.putEdge(joined.get(0), mention)));
        Map<Mention, Set<Mention>> components = new HashMap<>();
        Map<Set<Mention>, List<Probe>> groups = probes.stream()
                .collect(groupingBy(
                        probe -> components.computeIfAbsent(
                                probe.mentions().get(0), first -> Graphs.reachableNodes(joins, first)),
                        LinkedHashMap::new,
                        toList()));
        return groups.entrySet().stream()
                .<ParameterReader.Group>map(
                        group -> within(List.copyOf(group.getKey()), conditions, group.getValue(), sampler))
                .toList();
    }

    private static JoinedTables within(
            List<Mention> mentions, List<Expression> conditions, List<Probe> probes, Sampler sampler) {
        return new JoinedTables(
                mentions.stream()
                        .sorted(Comparator.comparingDouble(
                                        (Mention mention) -> -mention.table().rows())
                                .thenComparing(Mention::alias))
                        .toList(),
                conditions.stream()
                        .filter(condition -> mentions.containsAll(condition.mentions()))
                        .toList(),
                probes,
                sampler);
    }

    @Override
    public List<Use> uses() {
        return probes.stream().map(Probe::use).toList();
    }

    @Override
    public List<Map<Use, Cell>> rows() {
        List<Map<Use, Cell>> rows = read(conditions);
        if (!rows.isEmpty()) {
            return rows;
        }
        Collection<List<Probe>> parts = split(Probe::mentions);
        if (parts.size() == 1 && probes.get(0).mentions().size() == mentions.size()) {
            parts = split(Probe::operand);
            if (parts.size() == 1) {
                return conditions.isEmpty()
                        ? rows
                        : within(mentions, List.of(), probes, sampler).rows();
            }
        }
        return sideBySide(parts.stream()
                .map(part -> within(part.get(0).mentions(), conditions, part, sampler)
                        .rows())
                .filter(found -> !found.isEmpty())
                .toList());
    }

    @Override
    public List<Map<Use, Cell>> rowsWith(Use use, String value) {
        Probe probe = probes.get(uses().indexOf(use));
        Expression wanted =
                new Expression(Phrase.of(probe.operand() + " = " + Quoting.literal(value)), probe.mentions());
        return read(Stream.concat(conditions.stream(), Stream.of(wanted)).toList());
    }

    /** From a sample of the largest table, or else from wherever the planner finds the first few. */
    private List<Map<Use, Cell>> read(List<Expression> wanted) {
        Mention largest = mentions.get(0);
        List<String> own = new ArrayList<>();
        List<String> all = new ArrayList<>();
        Stream.concat(
                        wanted.stream(),
                        probes.stream()
                                .map(probe -> new Expression(
                                        Phrase.of("(" + probe.operand() + ") IS NOT NULL"), probe.mentions())))
                .forEach(condition -> (condition.mentions().equals(List.of(largest)) ? own : all)
                        .add(condition.phrase().text()));
        String others = mentions.stream()
                .skip(1)
                .map(mention -> ", " + Sampler.whole(mention))
                .collect(joining());
        List<Map<Use, Cell>> rows =
                cells(sampler.rows(query(sampler.sample(largest, own) + others + Sampler.where(all), MAX_ROWS)));
        all.addAll(own);
        return rows.isEmpty()
                ? cells(sampler.rows(
                        query(Sampler.whole(largest) + others + Sampler.where(all), SEARCHED_ROWS), SEARCH_LIMIT))
                : rows;
    }

    /** The placeholders of a long list all read the same, so that they share a column. */
    private List<Reading> columns() {
        return probes.stream().map(Reading::of).distinct().toList();
    }

    private String query(String from, int limit) {
        List<String> operands = new ArrayList<>();
        List<String> cells = new ArrayList<>();
        for (Reading column : columns()) {
            String name = "value_" + operands.size();
            operands.add(column.operand() + " AS " + name);
            String candidates =
                    Lexer.replace(column.candidates(), token -> token.is(Candidates.VALUE) ? name : token.text());
            String rank = column.ranked() ? "dense_rank() OVER (ORDER BY " + name + ")" : "0";
            cells.add("json_build_array(left(" + name + "::text, 200), " + rank + ", " + candidates + ")");
        }
        return "SELECT " + String.join(", ", cells) + " FROM (SELECT row_number() OVER () AS position, "
                + String.join(", ", operands) + " FROM " + from + " LIMIT " + limit + ") drawn ORDER BY position";
    }

    /** Rows in which a use has no candidate are left out. */
    private List<Map<Use, Cell>> cells(List<List<@Nullable String>> rows) {
        List<Reading> columns = columns();
        Map<Use, Integer> positions = new HashMap<>();
        probes.forEach(probe -> positions.putIfAbsent(probe.use(), columns.indexOf(Reading.of(probe))));
        return rows.stream()
                .map(row -> row.stream().map(text -> cell(requireNonNull(text))).toList())
                .filter(row -> row.stream().noneMatch(cell -> cell.candidates().isEmpty()))
                .map(row -> Maps.transformValues(positions, row::get))
                .toList();
    }

    private static Cell cell(String json) {
        try {
            JsonNode cell = JSON.readTree(json);
            return new Cell(
                    cell.get(0).asText(),
                    cell.get(1).asInt(),
                    cell.get(2).valueStream().map(JsonNode::asText).toList());
        } catch (JsonProcessingException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    private Collection<List<Probe>> split(Function<Probe, Object> by) {
        return probes.stream()
                .collect(groupingBy(by, LinkedHashMap::new, toList()))
                .values();
    }

    private static List<Map<Use, Cell>> sideBySide(List<List<Map<Use, Cell>>> parts) {
        return IntStream.range(0, parts.stream().mapToInt(List::size).max().orElse(0))
                .mapToObj(index -> {
                    Map<Use, Cell> row = new HashMap<>();
                    parts.forEach(part -> row.putAll(part.get(index % part.size())));
                    return row;
                })
                .toList();
    }
}
