package dev.sqlverdict.postgres.write;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.KeyChecks;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.run.ExplainOutput;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.sql.SqlWords;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the foreign-key lookups and the triggers that a write sets off, following cascades. */
public final class PostgresKeyChecks implements KeyChecks {
    private static final Set<String> STATEMENT_WORDS =
            Set.of("select", "insert", "update", "delete", "merge", "perform", "execute", "from");

    /** A foreign key, with the actions as {@code pg_constraint}'s letters. A partition is named by its root. */
    private record Key(Lookup lookup, Name target, List<String> targetColumns, String onDelete, String onUpdate) {}

    /** A delete from a table, or an update of the assigned columns. If it is neither, it is an insert. */
    private record Effect(Name table, boolean deletes, List<String> assigned) {}

    private final Catalog catalog;
    private final ListMultimap<Name, Key> keysByTarget;
    private final Set<Name> withReadingTriggers;

    /** @param routines the names of the routines that may read tables */
    public PostgresKeyChecks(Session session, Catalog catalog, Set<String> routines) {
        this.catalog = catalog;
        keysByTarget = Multimaps.index(
                session.query(
                        Resource.text(PostgresKeyChecks.class, "foreign-keys.sql"),
                        row -> new Key(
                                new Lookup(name(row, ""), Session.strings(row, "columns")),
                                root(name(row, "target_")),
                                Session.strings(row, "target_columns"),
                                row.getString("on_delete"),
                                row.getString("on_update"))),
                Key::target);
        Set<String> readingWords = Sets.union(STATEMENT_WORDS, routines);
        List<Map.Entry<Name, SqlWords>> triggers = session.query(
                Resource.text(PostgresKeyChecks.class, "triggers.sql"),
                row -> Map.entry(root(name(row, "")), SqlWords.of(row.getString("body"))));
        withReadingTriggers = triggers.stream()
                .filter(trigger ->
                        !Collections.disjoint(readingWords, trigger.getValue().bareNames()))
                .map(Map.Entry::getKey)
                .collect(toImmutableSet());
    }

    @Override
    public List<Lookup> lookups(Plan plan) {
        return effects(plan).stream()
                .flatMap(this::checkedKeys)
                .map(Key::lookup)
                .distinct()
                .toList();
    }

    /**
     * Whether the plan sets off foreign-key lookups, or triggers that may read tables. An insert's own checks do not
     * count, since they use the parent's unique key, which is never dropped.
     */
    public boolean hidesWork(Plan plan) {
        return effects(plan).stream()
                .anyMatch(effect -> withReadingTriggers.contains(effect.table())
                        || checkedKeys(effect).findAny().isPresent());
    }

    private List<Effect> effects(Plan plan) {
        List<Effect> effects = new ArrayList<>();
        plan.root().nodes().forEach(node -> {
            Name table = node.table();
            if (table != null && node.operation().equals("ModifyTable")) {
                boolean deletes = !Collections.disjoint(node.detail("Operation"), List.of("Delete", "Merge"));
                effects.add(new Effect(root(table), deletes, node.detail(ExplainOutput.ASSIGNED)));
            }
        });
        Set<Effect> seen = new HashSet<>(effects);
        for (int next = 0; next < effects.size(); next++) {
            Effect effect = effects.get(next);
            checkedKeys(effect)
                    .flatMap(key -> cascade(effect, key).stream())
                    .filter(seen::add)
                    .forEach(effects::add);
        }
        return effects;
    }

    private Stream<Key> checkedKeys(Effect effect) {
        return keysByTarget.get(effect.table()).stream()
                .filter(key -> effect.deletes() || !Collections.disjoint(effect.assigned(), key.targetColumns()));
    }

    private Optional<Effect> cascade(Effect effect, Key key) {
        Name table = root(key.lookup().table());
        String action = effect.deletes() ? key.onDelete() : key.onUpdate();
        if (action.equals("a") || action.equals("r")) {
            return Optional.empty();
        }
        boolean deletes = effect.deletes() && action.equals("c");
        return Optional.of(
                new Effect(table, deletes, deletes ? List.of() : key.lookup().columns()));
    }

    private Name root(Name table) {
        return catalog.rootName(table);
    }

    private static Name name(ResultSet row, String prefix) throws SQLException {
        return new Name(row.getString(prefix + "schema"), row.getString(prefix + "name"));
    }
}
