package dev.sqlverdict.postgres.copy;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sqlverdict.postgres.copy.structure.ObjectDefinition;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.postgres.copy.structure.SourceTable.Field;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.sql.lex.Phrase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adapts the source's definitions into the statements that create each object in the sandbox. */
final class CreationStatements {
    private CreationStatements() {}

    /** Pins the clock in views, policies and functions, and removes LEAKPROOF, which needs a superuser. */
    static List<String> of(ObjectDefinition definition) {
        return switch (definition.kind()) {
            case VIEW, POLICY -> Lists.transform(definition.steps(), PinnedClock::pin);
            case FUNCTION -> Lists.transform(definition.steps(), step -> function(definition, step));
            default -> definition.steps();
        };
    }

    static List<String> of(ObjectDefinition definition, SourceTable table, Map<Integer, CopyGaps.Stub> stubs) {
        List<String> steps = new ArrayList<>(definition.steps());
        if (definition.kind() == ObjectDefinition.Kind.TABLE) {
            steps.add("CREATE %sTABLE %s (%s)%s"
                    .formatted(
                            table.form() == SourceTable.Form.UNLOGGED ? "UNLOGGED " : "",
                            table.name(),
                            table.fields().stream()
                                    .map(field -> column(field, stubs.get(field.number())))
                                    .collect(joining(", ")),
                            table.clauses()));
        }
        steps.addAll(table.attachments());
        return steps;
    }

    /** Returns options that are set separately, since the sandbox may lack one, such as a compression method. */
    static List<String> columnOptions(SourceTable table, Map<Integer, CopyGaps.Stub> stubs) {
        return table.fields().stream()
                .filter(field -> !stubs.containsKey(field.number()))
                .flatMap(field -> field.options().stream()
                        .map(option -> "ALTER TABLE ONLY %s ALTER %s %s"
                                .formatted(table.name(), Quoting.identifier(field.name()), option)))
                .toList();
    }

    private static String column(Field field, CopyGaps.@Nullable Stub stub) {
        return Quoting.identifier(field.name()) + " "
                + (stub == null ? field.type() + field.clauses() : stub.asText() ? "text" : field.type());
    }

    private static String function(ObjectDefinition definition, String statement) {
        Phrase phrase = Phrase.of(statement);
        int leakproof = definition.leakproof() == null
                ? -1
                : phrase.token(phrase.find("leakproof")).start();
        int body = definition.body().isEmpty()
                ? -1
                : phrase.token(phrase.size() - 1).start();
        return PinnedClock.pin(Lexer.replace(
                statement,
                token -> token.start() == body
                        ? Quoting.literal(PinnedClock.pin(definition.body()))
                        : token.start() == leakproof ? "" : token.text()));
    }
}
