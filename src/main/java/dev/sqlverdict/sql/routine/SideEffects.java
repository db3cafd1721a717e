package dev.sqlverdict.sql.routine;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sqlverdict.sql.ast.TableName;
import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What some code does besides returning rows, going by its text. */
public final class SideEffects {
    private static final Set<String> COMMANDS = Set.copyOf(
            Splitter.on(' ')
                    .splitToList(
                            "alter analyze cluster comment commit copy create deallocate discard do drop grant import listen load lock notify"
                                    + " prepare reassign refresh reindex reset revoke rollback security set truncate unlisten vacuum"));

    public static final Set<String> SEQUENCE_FUNCTIONS = Set.of("nextval", "currval", "lastval");

    /** Statements and calls whose effect no table shows, each followed by the conditions under which it is reached. */
    public final Multiset<String> effects = HashMultiset.create();

    /** The statements that lock rows, likewise. */
    public final Multiset<String> locks = HashMultiset.create();

    /** Each EXECUTE of anything but a constant. */
    public final Set<String> computedStatements = new HashSet<>();

    /** The lasting tables that it writes to. */
    public final Set<String> written = new HashSet<>();

    public final TemporaryTables temporary = new TemporaryTables();
    public final Set<String> words = new HashSet<>();

    private final Predicate<String> acts;

    /** Reads the texts. The predicate tells whether a call of the routine with a given name is an effect. */
    public SideEffects(List<String> texts, Predicate<String> acts) {
        this.acts = acts;
        texts.forEach(text -> read(text, new ControlFlow(), new TreeSet<>()));
    }

    /** @param writtenSoFar a lock that is taken after a write protects less than one before it */
    private void read(String code, ControlFlow controlFlow, Set<String> writtenSoFar) {
        Lexer.code(code).stream()
                .filter(token -> token.kind() == Token.Kind.WORD)
                .forEach(token -> words.add(token.name()));
        words.addAll(RoutineCode.called(code));
        for (RoutineStatement statement : RoutineStatement.split(Phrase.of(code))) {
            controlFlow.enter(statement);
            Phrase part = statement.whole();
            String path = " " + controlFlow.path() + writtenSoFar;
            Stream.concat(statement.headers().stream(), Stream.of(statement.command()))
                    .filter(SideEffects::locksRows)
                    .forEach(piece -> locks.add(ControlFlow.plain(piece) + path));
            Phrase command = command(part);
            if (!temporary.take(command, controlFlow.path()) && !command.isEmpty()) {
                effects.add(ControlFlow.plain(command) + path);
            }
            for (Phrase level : part.levels()) {
                writtenSoFar.addAll(writes(level));
                readCalls(level, path);
            }
            Phrase executed = part.from(part.find("execute"));
            if (executed.token(1).kind() == Token.Kind.STRING
                    && !Ascii.toLowerCase(executed.token(1).text()).startsWith("e")
                    && (executed.size() == 2 || executed.token(2).isAny("into", "using", "loop"))) {
                read(executed.token(1).content(), controlFlow, writtenSoFar);
            } else if (!executed.isEmpty()) {
                computedStatements.add(ControlFlow.plain(executed));
            }
        }
        written.addAll(writtenSoFar);
    }

    /** Empty if the part holds none. */
    private static Phrase command(Phrase part) {
        int start = IntStream.range(0, part.size())
                .filter(index -> index == 0 || part.token(index - 1).isAny("begin", "atomic", "then", "else", "loop"))
                .filter(index -> COMMANDS.stream().anyMatch(part.token(index)::is)
                        && (part.token(index + 1).isName() || index + 1 == part.size() || part.has(index, "do")))
                .filter(index -> !part.token(index + 1).isAny("end", "when", "else", "text", "nothing"))
                .findFirst()
                .orElse(part.size());
        return part.from(start);
    }

    private static boolean locksRows(Phrase statement) {
        return statement.levels().stream()
                .anyMatch(level -> level.contains("for", "update")
                        || level.contains("for", "share")
                        || level.contains("for", "no", "key", "update")
                        || level.contains("for", "key", "share"));
    }

    /** The lasting tables that are written at this level of brackets. */
    private List<String> writes(Phrase level) {
        return IntStream.range(0, level.size())
                .filter(index -> startsWrite(level, index))
                .map(index -> index + (level.has(index, "update") ? 1 : 2))
                .mapToObj(index -> RoutineCode.tableAt(level, level.has(index, "only") ? index + 1 : index))
                .filter(table -> !temporary.includes(table))
                .map(TableName::name)
                .toList();
    }

    /** UPDATE also stands in locking clauses, and without a table after ON CONFLICT and in MERGE. */
    private static boolean startsWrite(Phrase level, int index) {
        boolean updates = level.has(index, "update")
                && !level.token(index - 1).isAny("for", "key", "do")
                && !level.has(index + 1, "set")
                && level.from(index).contains("set");
        return updates
                || level.has(index, "insert", "into")
                || level.has(index, "merge", "into")
                || level.has(index, "delete", "from");
    }

    private void readCalls(Phrase level, String path) {
        IntStream.range(0, level.size())
                .filter(index -> level.has(index + 1, "(")
                        && !SEQUENCE_FUNCTIONS.contains(level.token(index).name())
                        && acts.test(level.token(index).name()))
                .forEach(index -> effects.add(ControlFlow.plain(level.slice(index, index + 2)) + path));
    }
}
