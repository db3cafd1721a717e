package dev.sqlverdict.sql;

import com.google.common.base.Ascii;
import dev.sqlverdict.failure.Failure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Phrase} from left to right. Unexpected syntax causes a {@link Failure} that names the place. */
public final class Cursor {
    /** A name as a statement gives it, with or without its schema. */
    public record Reference(@Nullable String schema, String name) {
        @Override
        public String toString() {
            return schema == null ? Quoting.identifier(name) : new Name(schema, name).sql();
        }
    }

    private Phrase rest;

    public Cursor(Phrase phrase) {
        rest = phrase;
    }

    /** Returns the part that has not been read yet. */
    public Phrase rest() {
        return rest;
    }

    /** Reads the keywords or symbols if they come next. */
    public boolean accept(String... expected) {
        boolean found = rest.has(0, expected);
        if (found) {
            take(expected.length);
        }
        return found;
    }

    public void expect(String... expected) {
        require(accept(expected));
    }

    public void expectEnd() {
        require(rest.isEmpty());
    }

    /** Reads the given number of terms. */
    public Phrase take(int count) {
        require(count <= rest.size());
        Phrase taken = rest.slice(0, count);
        rest = rest.from(count);
        return taken;
    }

    /** Reads all the remaining terms, of which there must be at least one. */
    public Phrase takeRest() {
        return take(Math.max(1, rest.size()));
    }

    /** Reads an identifier, and returns it as a catalog stores it. */
    public String name() {
        if (rest.token(0).is("[")) {
            return Ascii.toLowerCase(take(1).inner(0).text());
        }
        require(rest.token(0).isName());
        return take(1).token(0).name();
    }

    public Reference reference() {
        String first = name();
        return accept(".") ? new Reference(first, name()) : new Reference(null, first);
    }

    /** Reads a pair of parentheses and returns their content, which must not be empty. */
    public Phrase group() {
        require(rest.token(0).is("(") && !rest.inner(0).isEmpty());
        return take(1).inner(0);
    }

    /** Reads a list of identifiers in parentheses. */
    public List<String> names() {
        Cursor list = new Cursor(group());
        List<String> names = new ArrayList<>();
        do {
            names.add(list.name());
        } while (list.accept(","));
        list.expectEnd();
        return List.copyOf(names);
    }

    private void require(boolean condition) {
        if (!condition) {
            throw new Failure(
                    rest.isEmpty()
                            ? "syntax error: the statement is incomplete"
                            : "syntax error at or near \"" + rest.token(0).text() + "\"");
        }
    }
}
