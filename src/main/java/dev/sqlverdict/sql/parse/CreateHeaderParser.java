package dev.sqlverdict.sql.parse;

import dev.sqlverdict.sql.ast.CreateHeader;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.ast.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Parses a {@link CreateHeader}. */
record CreateHeaderParser(TokenStream in, String sql) {
    Optional<CreateHeader> header() {
        if (!in.accept("CREATE")) {
            return Optional.empty();
        }
        boolean orReplace = in.accept("OR REPLACE");
        boolean temporary = !in.acceptAny("TEMPORARY", "TEMP").isEmpty();
        String kind = in.acceptAny("TABLE", "VIEW", "FUNCTION", "PROCEDURE");
        if (kind.isEmpty()) {
            return Optional.empty();
        }
        boolean ifNotExists = in.accept("IF NOT EXISTS");
        TableName name = in.tableName();
        int nameEnd = offset();
        CreateHeader.Columns columns = columns();
        String onCommit = "";
        boolean routine = kind.equals("FUNCTION") || kind.equals("PROCEDURE");
        while (!routine && !in.atEnd() && !in.peek().isAny("as", "tablespace")) {
            if (in.accept("ON COMMIT")) {
                onCommit = in.acceptAny("DROP", "DELETE ROWS", "PRESERVE ROWS");
            } else {
                in.next();
            }
        }
        int optionsEnd = offset();
        SqlTree.Span body = routine ? routineBody() : queryBody();
        return Optional.of(new CreateHeader(
                sql,
                CreateHeader.Kind.valueOf(kind),
                orReplace,
                temporary,
                ifNotExists,
                name,
                columns,
                onCommit,
                nameEnd,
                optionsEnd,
                body,
                !in.sees("WITH NO DATA")));
    }

    private CreateHeader.Columns columns() {
        int start = in.position();
        List<String> checks = new ArrayList<>();
        Map<String, String> collations = new HashMap<>();
        if (in.accept("(")) {
            do {
                String column = in.seesName() && !in.sees("CHECK (") ? in.name() : "";
                while (!in.atEnd() && !in.sees(",")) {
                    if (in.accept("CHECK")) {
                        int condition = in.position();
                        in.next();
                        checks.add(in.textFrom(condition));
                    } else if (in.accept("COLLATE")) {
                        collations.put(column, in.tableName().name());
                    } else {
                        in.next();
                    }
                }
            } while (in.accept(","));
            in.expect(")");
        }
        return new CreateHeader.Columns(in.textFrom(start), List.copyOf(checks), Map.copyOf(collations));
    }

    private SqlTree.Span queryBody() {
        skipToAny("AS");
        int start = in.accept("AS") && !in.atEnd() ? in.peek().start() : offset();
        while (!in.atEnd() && !seesLast("WITH DATA") && !seesLast("WITH NO DATA")) {
            in.next();
        }
        return new SqlTree.Span(start, Math.max(start, offset()));
    }

    private SqlTree.Span routineBody() {
        skipToAny("AS", "BEGIN ATOMIC", "RETURN");
        if (in.accept("AS") && !in.atEnd()) {
            return new SqlTree.Span(in.next().start(), offset());
        }
        int start = in.atEnd() ? offset() : in.peek().start();
        skipToAny();
        return new SqlTree.Span(start, offset());
    }

    /** Stops at the end if none of the phrases comes. */
    private void skipToAny(String... phrases) {
        while (!in.atEnd() && Stream.of(phrases).noneMatch(in::sees)) {
            in.next();
        }
    }

    /** Whether these words are all that is left. */
    private boolean seesLast(String words) {
        int start = in.position();
        boolean last = in.accept(words) && in.atEnd();
        in.moveTo(start);
        return last;
    }

    /** Where the last token that was read ends in the text. */
    private int offset() {
        return in.peek(-1).end();
    }
}
