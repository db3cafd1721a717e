package dev.sqlverdict.privacy;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.evidence.Attempt;
import dev.sqlverdict.evidence.Evidence;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.Profile;
import dev.sqlverdict.evidence.Verdict;
import dev.sqlverdict.evidence.Witness;
import dev.sqlverdict.evidence.WriteHazard;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.workload.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns what is known of a source into text that may leave, and maps answers back. Tokens and pseudonyms stay the same for as
 * long as the gate lives. Any thread may use it.
 */
public final class Gate {
    private static final int MAX_CELL_CHARACTERS = 1000;

    private final boolean open;
    private final boolean real;
    private final Names names;
    private final Values values = new Values();
    private final Labels statements = new Labels("query_");
    private final Masker masker;
    private final Restorer restorer;
    private final VerdictText verdicts;
    private Catalog catalog = new Catalog(Map.of(), List.of());

    /**
     * @param rung the most that a copy behind this gate may hold
     * @param open whether the owner lets models see the source's values and names
     */
    public Gate(Rung rung, boolean open) {
        this.open = open;
        Labels placeholders = new Labels(":parameter_");
        real = rung == Rung.REAL;
        names = new Names(real);
        masker = new Masker(open, names, values, placeholders);
        restorer = new Restorer(names, values, placeholders);
        verdicts = new VerdictText(masker, this::statementName);
    }

    /** Adds the catalog's names to those that it knows, and takes selectivities from it from now on. */
    public synchronized Gate learn(Catalog learnt) {
        names.learn(learnt);
        catalog = learnt;
        return this;
    }

    public boolean isOpen() {
        return open;
    }

    /** How to read and write what the gate shows. */
    public Disclosure instructions() {
        return open ? Disclosure.EMPTY : Disclosure.of("""
                Values are hidden behind tokens such as 'TEXT1', NUMBER2 and 'DATE3'. A token is a constant: copy it exactly, \
                with its quotes and any wildcards, and never guess what it stands for. Names such as table_1, column_2 and \
                name_3 are pseudonyms: use them as the names, and keep the names of a query's result columns.""");
    }

    /** With its samples, and the selectivity of its constants where the statistics tell it. */
    public synchronized Disclosure statement(Statement statement) {
        List<Table> tables =
                Context.of(statement.sql(), catalog, ImmutableListMultimap.of()).tables();
        return new StatementText(masker, values, catalog.dialect(), tables).of(statement);
    }

    /** Any of the source's SQL, such as the definition of a view or a routine. */
    public synchronized Disclosure sql(String sql) {
        return masker.sql(sql, Masker.Origin.SOURCE);
    }

    public synchronized Disclosure statementName(String name) {
        return new Disclosure(open ? name : statements.show(name));
    }

    public synchronized Disclosure name(Name name) {
        return masker.name(name);
    }

    public synchronized Disclosure name(String name) {
        return masker.name(name);
    }

    /** Their sizes, columns, constraints, indexes and definitions. */
    public synchronized Disclosure schema(List<Table> tables) {
        return Disclosure.lines(Lists.transform(tables, new SchemaText(masker, true)::table));
    }

    /** The schema without sizes, for a catalog that has none. */
    public synchronized Disclosure structure(List<Table> tables) {
        return Disclosure.lines(Lists.transform(tables, new SchemaText(masker, false)::table));
    }

    public synchronized Disclosure distribution(List<Table> tables) {
        return distribution(tables, column -> true);
    }

    /** Of the columns that are named in it. */
    public synchronized Disclosure distribution(Context context) {
        return distribution(context.tables(), context.words()::contains);
    }

    public synchronized Disclosure plan(Plan plan) {
        return new PlanText(masker).plan(plan);
    }

    public synchronized Disclosure profile(Profile profile) {
        return new PlanText(masker).profile(profile);
    }

    public synchronized Disclosure change(Change change) {
        return verdicts.change(change);
    }

    public synchronized Disclosure proposal(Proposal proposal) {
        return Disclosure.lines(Lists.transform(proposal.changes(), this::change));
    }

    public synchronized Disclosure hazard(WriteHazard hazard) {
        return verdicts.hazard(hazard);
    }

    public synchronized Disclosure attempt(Attempt attempt) {
        return Disclosure.lines(List.of(proposal(attempt.proposal()), verdict(attempt.verdict(), attempt.evidence())));
    }

    /** With the times, reads and comparisons behind it, and any witness. */
    public synchronized Disclosure verdict(Verdict verdict, Evidence evidence) {
        return verdicts.verdict(verdict, evidence);
    }

    synchronized Disclosure witness(Witness witness) {
        return verdicts.witness(witness);
    }

    /** Masks the cells of one result column, given in the engine's text form. */
    public Function<@Nullable String, Disclosure> cells(Cells kind) {
        Object column = new Object();
        return text -> cell(kind, column, text);
    }

    /** The statement's number, the SQLSTATE and a category. */
    public synchronized Disclosure error(int statementNumber, RuntimeException failure) {
        return Disclosure.of("statement %d: %s", statementNumber, Errors.of(failure, masker));
    }

    /**
     * An answer's SQL under the real names and values. It is no more trusted than before.
     *
     * @throws Refusal if a quote or bracket is unmatched
     */
    public synchronized String restore(String sql) {
        return open ? sql : restorer.sql(sql);
    }

    /** The first half of {@link #restore}, for text that is checked before it gets its values. A bare token becomes a placeholder. */
    public synchronized String restoreNames(String sql) {
        return open ? sql : restorer.names(sql);
    }

    /** The second half of {@link #restore}. */
    public synchronized String restoreValues(String sql) {
        return open ? sql : restorer.values(sql);
    }

    /** Of a literal or placeholder from {@link #restoreNames}. */
    public synchronized Provenance provenance(String literal) {
        Provenance known = values.provenance(CharMatcher.anyOf(":'").trimFrom(literal));
        return known == Provenance.OWN && !open && Values.TOKEN.matcher(literal).find() ? Provenance.MIXED : known;
    }

    /**
     * Whether the copy is real and masked, and an agent's text has a constant of its own that could be set against the rows. Its
     * plan or verdict could then confirm a guess. It reads no grammar, so that it serves for any script.
     *
     * @throws Refusal if a quote or bracket is unmatched
     */
    public synchronized boolean holdsGuess(String sql) {
        return !open && real && new Guesses(names, values).isIn(sql, 0);
    }

    /** An answer's explanation, for the user's eyes. */
    public synchronized String restoreProse(String text) {
        return open ? text : restorer.prose(text);
    }

    public synchronized Optional<String> restoreStatementName(String shown) {
        return open ? Optional.of(shown) : statements.behind(shown);
    }

    private synchronized Disclosure cell(Cells kind, Object column, @Nullable String text) {
        if (text != null && text.length() > MAX_CELL_CHARACTERS && open) {
            return Disclosure.of("%s...", masker.value(text.substring(0, MAX_CELL_CHARACTERS), values::cell));
        } else if (!open && (kind == Cells.UNRELATED || (text != null && text.length() > MAX_CELL_CHARACTERS))) {
            return Disclosure.of("hidden");
        }
        return masker.value(
                text,
                value -> kind == Cells.STORED
                        ? values.cell(value)
                        : values.computed(column, value, kind == Cells.COMPUTED));
    }

    private Disclosure distribution(List<Table> tables, Predicate<String> wanted) {
        return Disclosure.lines(
                Lists.transform(tables, table -> new SchemaText(masker, true).distribution(table, wanted)));
    }
}
