package dev.sqlverdict.sql.lex;

import dev.sqlverdict.failure.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A sequence of tokens in which each bracketed part counts as one term. It lets code find keywords at one level of
 * nesting without a grammar, and so works on text that the parser does not cover.
 */
public final class Phrase {
    /** Deeper nesting is refused. */
    public static final int MAX_DEPTH = 500;

    private static final Token END = new Token(Token.Kind.PUNCTUATION, "", 0);

    /** A token, or an opening bracket with what it encloses. */
    private record Term(Token token, List<Term> inner, int end) {}

    private final String source;
    private final List<Term> terms;

    private Phrase(String source, List<Term> terms) {
        this.source = source;
        this.terms = terms;
    }

    /** Throws a {@link Failure} if a bracket or quote is unmatched, or the nesting exceeds {@link #MAX_DEPTH}. */
    public static Phrase of(String sql) {
        Deque<Term> open = new ArrayDeque<>(List.of(new Term(END, new ArrayList<>(), 0)));
        for (Token token : Lexer.code(sql)) {
            if (token.kind() == Token.Kind.UNCLOSED) {
                throw new Failure("a quote or comment is never closed");
            } else if (token.isAny("(", "[")) {
                if (open.size() > MAX_DEPTH) {
                    throw new Failure("brackets are nested more than " + MAX_DEPTH + " deep");
                }
                open.push(new Term(token, new ArrayList<>(), 0));
            } else if (token.isAny(")", "]")) {
                Term group = open.pop();
                if (!group.token().is(token.is(")") ? "(" : "[")) {
                    throw new Failure("syntax error: \"" + token.text() + "\" closes nothing");
                }
                open.element().inner().add(new Term(group.token(), group.inner(), token.end()));
            } else {
                open.element().inner().add(new Term(token, List.of(), token.end()));
            }
        }
        if (open.size() > 1) {
            throw new Failure("syntax error: \"" + open.element().token().text() + "\" is never closed");
        }
        return new Phrase(sql, open.element().inner());
    }

    public int size() {
        return terms.size();
    }

    public boolean isEmpty() {
        return terms.isEmpty();
    }

    /** Returns the term's token or opening bracket. An index out of range gives a token that matches nothing. */
    public Token token(int index) {
        return index >= 0 && index < size() ? terms.get(index).token() : END;
    }

    /** Returns the content of the bracket at the index, or an empty phrase if the term is no bracket. */
    public Phrase inner(int index) {
        return new Phrase(
                source, index >= 0 && index < size() ? terms.get(index).inner() : List.of());
    }

    /** Returns the terms from {@code from} up to but not including {@code to}, as far as they exist. */
    public Phrase slice(int from, int to) {
        int end = Math.min(to, size());
        return new Phrase(source, terms.subList(Math.min(from, end), end));
    }

    public Phrase from(int from) {
        return slice(from, size());
    }

    /** Whether the given keywords or symbols follow each other, starting at the index. */
    public boolean has(int index, String... expected) {
        return IntStream.range(0, expected.length)
                .allMatch(offset -> token(index + offset).is(expected[offset]));
    }

    /** Returns the first index at which {@link #has} finds the sequence, or {@link #size()} if there is none. */
    public int find(String... expected) {
        return IntStream.range(0, size())
                .filter(index -> has(index, expected))
                .findFirst()
                .orElse(size());
    }

    public boolean contains(String... expected) {
        return find(expected) < size();
    }

    /** Splits the phrase at the separators of this level. An empty phrase has no parts. */
    public List<Phrase> split(String separator) {
        List<Phrase> parts = new ArrayList<>();
        int start = 0;
        for (int index = 0; index <= size() && !isEmpty(); index++) {
            if (index == size() || token(index).is(separator)) {
                parts.add(slice(start, index));
                start = index + 1;
            }
        }
        return parts;
    }

    /** Removes any parentheses that enclose the whole phrase. */
    public Phrase unwrapped() {
        return size() == 1 && token(0).is("(") ? inner(0).unwrapped() : this;
    }

    /** Returns this phrase and every bracketed phrase within it, outermost first. */
    public List<Phrase> levels() {
        List<Phrase> levels = new ArrayList<>(List.of(this));
        for (int next = 0; next < levels.size(); next++) {
            for (Term term : levels.get(next).terms) {
                if (!term.inner().isEmpty()) {
                    levels.add(new Phrase(source, term.inner()));
                }
            }
        }
        return levels;
    }

    /** Returns the original text from the first term to the last. */
    public String text() {
        return isEmpty()
                ? ""
                : source.substring(token(0).start(), terms.get(size() - 1).end());
    }

    @Override
    public String toString() {
        return text();
    }
}
