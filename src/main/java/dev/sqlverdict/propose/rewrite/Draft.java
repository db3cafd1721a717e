package dev.sqlverdict.propose.rewrite;

import static dev.sqlverdict.sql.ast.Expr.concat;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.propose.rewrite.rule.Context;
import dev.sqlverdict.propose.rewrite.rule.Rule;
import dev.sqlverdict.propose.rewrite.rule.Rules;
import dev.sqlverdict.propose.rewrite.rule.Step;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.With;
import dev.sqlverdict.sql.bind.Binder;
import dev.sqlverdict.sql.parse.SqlPrinter;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** A statement's text with the rewrites made so far. Each is printed and read back, so that the next rule sees fresh facts. */
record Draft(String sql, Query query, List<Step> steps, int maxTokens, Catalog catalog, List<Plan> plans) {
    private static final int MAX_STEPS = 40;
    private static final int MAX_REASONS = 3;

    /** Splitting one OR after another doubles a query each time. A rewrite may have this many times the tokens, and a few more. */
    private static final int MAX_GROWTH = 4;

    private static final int SPARE_TOKENS = 200;

    /** Empty if the statement cannot be read. */
    static Optional<Draft> of(String sql, Catalog catalog, List<Plan> plans) {
        return Rewritable.query(Binder.bind(sql, catalog))
                .filter(query -> !catalog.dialect().hasBareColumns()
                        || query.all(Select.class).stream().noneMatch(Select::readsBareColumns))
                .map(query -> new Draft(
                        sql, query, List.of(), MAX_GROWTH * Lexer.code(sql).size() + SPARE_TOKENS, catalog, plans));
    }

    /** After each rule in turn, wherever it applies. */
    Draft after(List<Rule> rules) {
        Draft draft = this;
        for (Rule rule : rules) {
            for (Optional<Draft> next = draft.step(rule); next.isPresent(); next = draft.step(rule)) {
                draft = next.get();
            }
        }
        return draft;
    }

    private Optional<Draft> step(Rule rule) {
        return steps.size() < MAX_STEPS && (catalog.dialect().hasFixedTypes() || !Rules.needsFixedTypes(rule))
                ? step(rule, new Context(List.of(query), catalog, plans))
                        .filter(next -> Lexer.code(next.sql).size() <= maxTokens)
                : Optional.empty();
    }

    private Optional<Draft> step(Rule rule, Context context) {
        Node node = context.node();
        // The recursive part of a CTE allows few forms of query.
        if (node instanceof With.Cte cte && cte.isRecursive()) {
            return Optional.empty();
        }
        Optional<Draft> found = rule.apply(node, context).flatMap(step -> applied(step, node));
        for (Iterator<Node> children = node.children().iterator(); found.isEmpty() && children.hasNext(); ) {
            found = step(rule, context.into(children.next()));
        }
        return found;
    }

    /** Empty if the dialect cannot express the result, or if its text does not read back with the same columns and placeholders. */
    private Optional<Draft> applied(Step step, Node replaced) {
        String text;
        try {
            text = SqlPrinter.print(
                    withoutUnreadCtes(Mapper.swapping(replaced, step.result()).on(query)), catalog.dialect());
        } catch (Failure inexpressible) {
            return Optional.empty();
        }
        return Rewritable.query(Binder.bind(text, catalog))
                .filter(read -> read.names().equals(query.names())
                        && Placeholders.of(text).containsAll(Placeholders.of(sql)))
                .map(read -> new Draft(text, read, concat(steps, List.of(step)), maxTokens, catalog, plans));
    }

    private static Query withoutUnreadCtes(Query query) {
        return Mapper.deep(node -> {
                    if (!(node instanceof With with)) {
                        return null;
                    }
                    List<With.Cte> read = with.ctes().stream()
                            .filter(cte -> !cte.readers(with).isEmpty())
                            .toList();
                    return read.size() == with.ctes().size()
                            ? null
                            : withoutUnreadCtes(read.isEmpty() ? with.body() : new With(read, with.body()));
                })
                .on(query);
    }

    Change.Rewrite change(String statement) {
        String why = steps.stream().map(Step::why).distinct().limit(MAX_REASONS).collect(joining("; "));
        List<String> restsOn = steps.stream()
                .flatMap(step -> step.restsOn().stream())
                .distinct()
                .toList();
        return new Change.Rewrite(
                statement,
                withOriginalNames(),
                Ascii.toUpperCase(why.substring(0, 1)) + why.substring(1) + ".",
                restsOn);
    }

    /** Where no rule can tell the names of the results, the plan has them. */
    private String withOriginalNames() {
        return plans.stream()
                .map(plan -> plan.root().detail("Output"))
                .filter(names -> catalog.dialect().namesResultsByText() && !names.equals(query.names()))
                .findFirst()
                .map(names -> SqlPrinter.print(query.named(names), catalog.dialect()))
                .orElse(sql);
    }
}
