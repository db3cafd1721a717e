package dev.sqlverdict.sql.routine;

import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.SqlWords;
import dev.sqlverdict.sql.Token;
import dev.sqlverdict.sql.ast.SqlTree;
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

    private final List<SqlTree> statements = new ArrayList<>();
    private final List<String> declarations = new ArrayList<>();
    private boolean declaring;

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
        return statements;
    }

    /** Each variable with its type, as in {@code r orders%ROWTYPE}. */
    public List<String> declarations() {
        return declarations;
    }

    private void readCode(String code) {
        try {
            Phrase whole = Phrase.of(code);
            for (Phrase rest : whole.split(";")) {
                while (!rest.isEmpty()) {
                    rest = readNext(rest);
                    declaring &= whole.contains("begin");
                }
            }
        } catch (Failure unbalanced) {
            parse(code);
        }
        executableStrings(code).forEach(this::readCode);
    }

    /** Reads one step of control flow or one statement, and returns what follows it. */
    private Phrase readNext(Phrase code) {
        Token first = code.token(0);
        if (first.isAny("<<", "#")) {
            // A label, or an option such as #variable_conflict use_column.
            return code.from(3);
        } else if (first.isAny("declare", "begin", "else", "loop", "exception", "end")) {
            declaring = first.is("declare");
            return code.from(code.has(0, "end", "if") || code.has(0, "end", "case") ? 2 : 1);
        } else if (first.isAny("if", "elsif", "elseif", "when") && code.contains("then")) {
            return readExpression(code, 1, code.find("then")).from(1);
        } else if (first.is("case") && code.contains("when")) {
            return readExpression(code, 1, code.find("when"));
        } else if (first.is("while") && code.contains("loop")) {
            return readExpression(code, 1, code.find("loop"));
        } else if (first.isAny("for", "foreach") && code.find("in") < code.find("loop") && code.contains("loop")) {
            return readExpression(code, code.find("in") + (first.is("for") ? 1 : 2), code.find("loop"));
        } else if (code.contains("begin", "atomic")) {
            readStatement(code.slice(0, code.find("begin", "atomic")));
            return code.from(code.find("begin", "atomic") + 2);
        }
        int expression = startOfExpression(code);
        if (expression == 0) {
            readStatement(code);
        } else if (declaring) {
            declarations.add(code.slice(0, expression).text());
        }
        return readExpression(code, expression == 0 ? code.size() : expression, code.size());
    }

    /** Where the expression or query begins in a declaration or a statement of PL/pgSQL's own. Zero for any other statement. */
    private int startOfExpression(Phrase code) {
        int afterVariable = code.has(1, ".") ? 3 : 1;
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

    /** Reads the terms between the two positions, which may also be a query, and returns those after them. */
    private Phrase readExpression(Phrase code, int start, int end) {
        Phrase part = code.slice(start, end);
        if (part.token(0).isAny(QUERY_STARTS) || part.token(0).isAny("table", "execute")) {
            readStatement(part);
        } else if (!part.isEmpty()) {
            parse("SELECT " + part.text());
        }
        return code.from(end);
    }

    private void readStatement(Phrase statement) {
        parse(statement.token(0).isAny(QUERY_STARTS) ? withoutInto(statement) : statement.text());
        for (int index = 1; index < statement.size(); index++) {
            Token token = statement.token(index);
            if (token.kind() == Token.Kind.STRING && (statement.has(0, "do") || statement.has(index - 1, "as"))) {
                readCode(token.content());
            }
        }
    }

    /** Without the variables that take its result. */
    private static String withoutInto(Phrase query) {
        for (int into = 1; into < query.size(); into++) {
            if (query.has(into, "into") && !query.token(into - 1).isAny("insert", "merge")) {
                int end = into + (query.has(into + 1, "strict") ? 3 : 2);
                while (query.token(end).isAny(",", ".")) {
                    end += 2;
                }
                return query.slice(0, into).text() + " " + query.from(end).text();
            }
        }
        return query.text();
    }

    private void parse(String sql) {
        statements.add(SqlParser.statementOrOpaque(sql, Dialect.POSTGRESQL));
    }
}
