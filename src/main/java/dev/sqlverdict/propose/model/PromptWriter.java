package dev.sqlverdict.propose.model;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ListMultimap;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.privacy.Disclosure;
import dev.sqlverdict.privacy.MentionedObjects;
import dev.sqlverdict.privacy.PrivacyGate;
import dev.sqlverdict.propose.TuningSubject;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Writes the prompt about one statement. */
final class PromptWriter {
    /** Only the latest attempts are shown, since the rules may have made dozens. */
    private static final int ATTEMPTS_SHOWN = 8;

    private static final int ROUTINES_SHOWN = 8;
    private static final int LONGEST_ROUTINE = 10_000;

    private PromptWriter() {}

    static Prompt of(
            TuningSubject subject, ListMultimap<Name, String> routines, PrivacyGate gate, ModelAdvisor.Manner manner) {
        MentionedObjects mentioned = MentionedObjects.of(subject.statement().sql(), subject.catalog(), routines);
        List<Table> tables = mentioned.tables();
        Stream<Disclosure> called = mentioned.routines().stream()
                .filter(definition -> definition.length() <= LONGEST_ROUTINE)
                .limit(ROUTINES_SHOWN)
                .map(gate::sql);
        Set<Name> names = tables.stream().map(Table::name).collect(toImmutableSet());
        Stream<Disclosure> chosen = subject.chosen().stream()
                .filter(index -> names.contains(index.definition().table()))
                .map(gate::change);
        Stream<Disclosure> tried = subject.tried().stream()
                .skip(Math.max(0, subject.tried().size() - ATTEMPTS_SHOWN))
                .map(gate::attempt);
        Disclosure question = Disclosure.join(
                "\n\n",
                List.of(
                        section(Disclosure.of("Schema, with its indexes"), gate.schema(tables)),
                        section(
                                Disclosure.of("Routines that it calls, which stay as they are"),
                                Disclosure.lines(called.toList())),
                        section(Disclosure.of("Distribution of the data"), gate.distribution(mentioned)),
                        section(
                                Disclosure.of("Indexes chosen for other statements, which cost nothing to share"),
                                Disclosure.lines(chosen.toList())),
                        section(
                                Disclosure.of("Already applied"),
                                subject.applied().isEmpty() ? Disclosure.EMPTY : gate.proposal(subject.applied())),
                        section(Disclosure.of("The statement"), gate.statement(subject.statement())),
                        section(
                                Disclosure.of("Its measured plan"),
                                Disclosure.lines(subject.profiles().stream()
                                        .limit(1)
                                        .map(gate::profile)
                                        .toList())),
                        section(
                                Disclosure.of("Already tried, with the verdicts; do not repeat these"),
                                Disclosure.join("\n\n", tried.toList())),
                        manner == ModelAdvisor.Manner.STEP_BY_STEP
                                ? Disclosure.of(
                                        "What is the best next step for this statement? All that you need is above: run no command.")
                                : Disclosure.of("What would make this statement faster?")));
        return new Prompt(
                Disclosure.join("\n\n", List.of(instructions(subject.catalog().dialect()), gate.instructions())),
                question);
    }

    /** Repeats the question, and says what was wrong with the last reply. */
    static Prompt repair(Prompt prompt, Disclosure fault) {
        return new Prompt(
                prompt.instructions(),
                Disclosure.of(
                        "%s\n\nYou were asked before, but %s. Answer briefly, with the JSON object alone.",
                        prompt.question(), fault));
    }

    private static Disclosure instructions(Dialect dialect) {
        Disclosure others =
                switch (dialect) {
                    case POSTGRESQL ->
                        Disclosure.of(
                                "SET LOCAL for a planner or memory setting, CREATE STATISTICS, or CREATE EXTENSION where an index needs it");
                    case SQLITE -> Disclosure.of("ANALYZE of a table");
                };
        return Disclosure.of("""
                You make one slow %s statement faster. Each proposal is run in a copy of the database. It is accepted only \
                if the statement gets clearly faster, returns the same rows on any data, and slows no other statement.

                Answer with one JSON object and nothing else, in this form:
                {"proposals": [{"sql": ["CREATE INDEX ON some_table (some_column)"], "why": "One sentence."}]}
                Give up to %s alternative proposals, the best first. The statements of one proposal are judged together. Each is one of:
                - CREATE INDEX, not UNIQUE. Small indexes are preferred, and a constant in the statement is only a sample. \
                It may reject no legal row: no expression that can fail, and in PostgreSQL no free text of unlimited length in a B-tree.
                - A whole query to run instead of the statement, with the same columns, row order and placeholders.
                - %s.
                If no change would help, answer {"proposals": []}.""", dialect, AnswerFormat.MAX_PROPOSALS, others);
    }

    private static Disclosure section(Disclosure title, Disclosure body) {
        return body.isEmpty() ? body : Disclosure.of("# %s\n%s", title, body);
    }
}
