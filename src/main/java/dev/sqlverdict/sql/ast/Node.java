package dev.sqlverdict.sql.ast;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sqlverdict.sql.ast.Expr.Ref;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A part of a query. Columns point at their {@link Relation}, so a part keeps its meaning wherever it is moved. */
public interface Node {
    /** This node with each child replaced by what the mapper makes of it. */
    default Node map(Mapper mapper) {
        return this;
    }

    default List<Node> children() {
        List<Node> children = new ArrayList<>();
        map(child -> {
            children.add(child);
            return child;
        });
        return children;
    }

    /** The nodes of a kind from this one down, parents first. */
    default <T> List<T> all(Class<T> kind) {
        return walk(kind, node -> true);
    }

    /** Like {@link #all}, but without entering the queries nested in this node. */
    default <T> List<T> here(Class<T> kind) {
        return walk(kind, node -> !(node instanceof Query));
    }

    private <T> List<T> walk(Class<T> kind, Predicate<Node> enter) {
        return Streams.stream(Traverser.<Node>forTree(
                                node -> node.children().stream().filter(enter).toList())
                        .depthFirstPreOrder(this))
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** The columns that it reads from relations outside itself. */
    default Set<Ref> inputs() {
        Set<Ref> inputs = new LinkedHashSet<>();
        children().forEach(child -> inputs.addAll(child.inputs()));
        return inputs;
    }

    /** The relations of its {@link #inputs}. */
    default Set<Relation> reads() {
        return inputs().stream().map(Ref::relation).collect(toImmutableSet());
    }

    default boolean readsAny(Collection<Relation> relations) {
        return !Collections.disjoint(reads(), relations);
    }

    /** Whether it reads this relation and no other. */
    default boolean readsOnly(Relation relation) {
        return reads().equals(Set.of(relation));
    }
}
