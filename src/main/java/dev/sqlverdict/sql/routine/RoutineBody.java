package dev.sqlverdict.sql.routine;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.SqlWords;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Code in SQL or PL/pgSQL, cut at its semicolons and control flow into statements that the parser reads. An expression, such as the
 * condition of an IF, becomes a SELECT. What cannot be parsed is opaque, so any text will do and no name is lost.
 */
public final class RoutineBody {
    private static final String[] QUERY_STARTS = {"select", "with", "insert", "update", "delete", "merge", "values"};

    private final List<CodePart> parts = new ArrayList<>();
    private final List<String> declarations = new ArrayList<>();
    private boolean declaring;
    private boolean inString;

    private RoutineBody() {}

    public static RoutineBody of(String code) {
        RoutineBody body = new RoutineBody();
        body.readCode(code);
        return body;
    }

    /** The strings of code that has an EXECUTE, any of which may be a statement or a piece of one. */
    public static List<String> executableStrings(String code) {
        SqlWords words = SqlWords.of(code);
        return words.hasAny("execute") ? words.strings() : List.of();
    }

    /** Also those of its executable strings, of its DO blocks, and of the routines that it creates. */
    public List<SqlTree> statements() {
        return Lists.transform(parts, CodePart::tree);
    }

    /** The {@link #statements}, each with its place and purpose. */
    public List<CodePart> parts() {
        return parts;
    }

    /** Each variable with its type, as in {@code r orders%ROWTYPE}. */
    public List<String> declarations() {
        return declarations;
    }

    private void readCode(String code) {
        try {
            Phrase whole = Phrase.of(code);
            for (RoutineStatement statement : RoutineStatement.split(whole)) {
                read(statement, whole.contains("begin"));
            }
        } catch (Failure unbalanced) {
            parse(code, 0, List.of(), false);
        }
        executableStrings(code).forEach(this::readString);
    }

    private void readString(String code) {
        boolean before = inString;
        inString = true;
        readCode(code);
        inString = before;
    }

    private void read(RoutineStatement statement, boolean hasBlock) {
        statement.headers().forEach(this::readHeader);
        // Without a block, DECLARE is SQL's command for a cursor.
        declaring &= hasBlock;
        Phrase code = statement.command();
        int atomic = code.find("begin", "atomic");
        if (code.has(0, "end")) {
            declaring = false;
            read(RoutineStatement.of(code.from(code.token(1).isAny("if", "case") ? 2 : 1)), hasBlock);
        } else if (code.token(0).isAny("exit", "continue") && code.contains("when")) {
            parseExpression(code.from(code.find("when") + 1), List.of(), true);
        } else if (atomic < code.size()) {
            readStatement(code.slice(0, atomic), List.of());
            read(RoutineStatement.of(code.from(atomic)), hasBlock);
        } else if (!code.isEmpty()) {
            readCommand(code);
        }
    }

    /** Reads the expressions in a header such as {@code IF a THEN}. */
    private void readHeader(Phrase header) {
        Token first = header.token(0);
        Phrase inside = header.slice(1, header.size() - 1);
        declaring = first.is("declare");
        if (first.isAny("case", "exception")) {
            readExpression(inside.slice(0, inside.find("when")), List.of());
            parseExpression(inside.from(inside.find("when") + 1), List.of(), true);
        } else if (first.isAny("if", "elsif", "elseif", "when", "while")) {
            parseExpression(inside, List.of(), true);
        } else if (first.is("for")) {
            readExpression(inside.from(inside.find("in") + 1), names(inside.slice(0, inside.find("in"))));
        } else if (first.is("foreach")) {
            readExpression(inside.from(inside.find("in") + 2), List.of());
        }
    }

    private void readCommand(Phrase code) {
        int expression = startOfExpression(code);
        if (expression == 0) {
            readStatement(code, List.of());
            return;
        } else if (declaring) {
            declarations.add(code.slice(0, expression).text());
        }
        boolean assigns =
                declaring || (code.has(expression - 1, "=") && !code.token(1).isAny(".", "["));
        readExpression(code.from(expression), assigns ? List.of(code.token(0).name()) : List.of());
    }

    /** Where the expression or query begins in a declaration or a statement of PL/pgSQL's own. Zero for any other statement. */
    private int startOfExpression(Phrase code) {
        int afterVariable = code.has(1, ".") ? 3 : code.has(1, "[") ? 2 : 1;
        if (declaring) {
            return Stream.of("=", "default", "for", "is")
                            .mapToInt(code::find)
                            .min()
                            .orElseThrow()
                    + 1;
        } else if (code.has(afterVariable, "=") || code.has(afterVariable, ":", "=")) {
            return code.find("=") + 1;
        } else if (code.has(0, "return", "query") || code.has(0, "return", "next")) {
            return 2;
        } else if (code.has(0, "raise")) {
            return code.token(1).isName() ? 2 : 1;
        } else if (code.has(0, "open") && code.contains("for")) {
            return code.find("for") + 1;
        }
        return code.token(0).isAny("return", "perform", "assert") ? 1 : 0;
    }

    /** Reads an expression, which may also be a query. */
    private void readExpression(Phrase part, List<String> variables) {
        if (part.unwrapped().token(0).isAny(QUERY_STARTS) || part.token(0).isAny("table", "execute")) {
            readStatement(part.unwrapped(), variables);
        } else {
            parseExpression(part, variables, false);
        }
    }

    private void readStatement(Phrase statement, List<String> variables) {
        Phrase into = statement.token(0).isAny(QUERY_STARTS) ? intoClause(statement) : statement.slice(0, 0);
        int start = statement.token(0).start();
        if (into.isEmpty()) {
            parse(statement.text(), start, variables, false);
        } else {
            // Blanks take the clause's place, so that all else stays where it is.
            int place = into.token(0).start() - start;
            int length = into.text().length();
            String sql = new StringBuilder(statement.text())
                    .replace(place, place + length, " ".repeat(length))
                    .toString();
            parse(sql, start, names(into.from(into.has(1, "strict") ? 2 : 1)), false);
        }
        for (int index = 1; index < statement.size(); index++) {
            Token token = statement.token(index);
            if (token.kind() == Token.Kind.STRING && (statement.has(0, "do") || statement.has(index - 1, "as"))) {
                readString(token.content());
            }
        }
    }

    /** INTO and the variables that take the query's result; or empty. */
    private static Phrase intoClause(Phrase query) {
        for (int into = 1; into < query.size(); into++) {
            if (query.has(into, "into") && !query.token(into - 1).isAny("insert", "merge")) {
                int end = into + (query.has(into + 1, "strict") ? 3 : 2);
                while (query.token(end).isAny(",", ".")) {
                    end += 2;
                }
                return query.slice(into, end);
            }
        }
        return query.slice(0, 0);
    }

    private static List<String> names(Phrase list) {
        return list.split(",").stream()
                .map(variable -> variable.token(0).name())
                .toList();
    }

    private void parseExpression(Phrase expression, List<String> variables, boolean isTest) {
        String verb = "SELECT ";
        if (!expression.isEmpty()) {
            parse(verb + asList(expression), expression.token(0).start() - verb.length(), variables, isTest);
        }
    }

    /** With commas between the parts of a loop's range and before RAISE's options, so that they parse. All else keeps its place. */
    private static String asList(Phrase expression) {
        StringBuilder text = new StringBuilder(expression.text());
        for (int index = 0; index < expression.size() && !expression.contains("from"); index++) {
            Token token = expression.token(index);
            int place = token.start() - expression.token(0).start();
            boolean range = token.is(".") && expression.text().startsWith("..", place);
            if (range || token.isAny("using", "by") || (index == 0 && token.is("reverse") && !expression.has(1, "("))) {
                int length = range ? 2 : token.text().length();
                text.replace(place, place + length, Strings.padEnd(index == 0 ? "" : ",", length, ' '));
            }
        }
        return text.toString();
    }

    private void parse(String sql, int offset, List<String> variables, boolean isTest) {
        parts.add(new CodePart(
                SqlParser.statementOrOpaque(sql, Dialect.POSTGRESQL), inString ? null : offset, variables, isTest));
    }
}
