package dev.sqlverdict.privacy;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.lex.Token;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Issues the tokens that stand for values. Equal values share a token only within one space, so that a guess which
 * comes back through a plan or a computed cell cannot be matched with a stored cell.
 */
final class ValueTokens {
    static final Pattern TOKEN = Pattern.compile("(?:NUMBER|DATE|TIMESTAMP|UUID|JSON|TEXT)\\d+");

    private static final Map<String, Pattern> TYPES = ImmutableMap.of(
            "NUMBER", Pattern.compile("-?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?"),
            "DATE", Pattern.compile("\\d{4}-\\d\\d-\\d\\d"),
            "TIMESTAMP", Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:[-+:.\\dZ]+"),
            "UUID", Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"),
            "JSON", Pattern.compile("(?s)\\{\\s*\".*}|\\[.*]"));

    /** @param verbatim whether the text is SQL in a form that is not looked into, such as {@code E'\n'} or {@code 0xFF} */
    record Value(String text, boolean verbatim) {
        static Value plain(String text) {
            return new Value(text, false);
        }

        static Value of(Token literal) {
            return new Value(
                    literal.value(),
                    literal.kind() == Token.Kind.NUMBER
                            ? !plain(literal.text()).isNumber()
                            : !literal.text().startsWith("'"));
        }

        String type() {
            return TYPES.entrySet().stream()
                    .filter(type -> type.getValue().matcher(text).matches())
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElse("TEXT");
        }

        boolean isNumber() {
            return type().equals("NUMBER");
        }

        String sql() {
            if (verbatim) {
                return text;
            }
            return !isNumber() ? Quoting.literal(text) : text.startsWith("-") ? "(" + text + ")" : text;
        }
    }

    private enum Space {
        SOURCE,
        ECHO
    }

    private record Key(Object space, Value value) {}

    private final BiMap<Key, String> tokens = HashBiMap.create();
    private final Map<String, ConstantProvenance> issued = new HashMap<>();
    private final Set<Value> constants = new HashSet<>();
    private final Set<Value> answered = new HashSet<>();
    private final Set<Value> unmasked = new HashSet<>();

    /** Returns the token for a value in the source's statements, definitions or statistics. */
    String constant(Value value) {
        constants.add(value);
        return cell(value);
    }

    String cell(Value value) {
        return issue(in(Space.SOURCE, value));
    }

    String computed(Object column, Value value, boolean fromSource) {
        return fromSource ? issue(in(column, value)) : in(column, value);
    }

    /** Notes that a token, or a pattern made of tokens, stands for a literal in the source's SQL. */
    void recordLiteral(String shown) {
        issued.put(shown, ConstantProvenance.LITERAL);
    }

    ConstantProvenance provenance(String shown) {
        return issued.getOrDefault(shown, ConstantProvenance.OWN);
    }

    boolean isIssued(String shown) {
        return issued.containsKey(shown);
    }

    private String issue(String token) {
        issued.putIfAbsent(token, ConstantProvenance.CELL);
        return token;
    }

    /** Returns the token for a value in text that an answer may have influenced. */
    String echo(Value value) {
        return in(constants.contains(value) ? Space.SOURCE : Space.ECHO, value);
    }

    private String in(Object space, Value value) {
        return tokens.computeIfAbsent(new Key(space, value), key -> value.type() + (tokens.size() + 1));
    }

    Optional<Value> original(String token) {
        return Optional.ofNullable(tokens.inverse().get(token)).map(Key::value);
    }

    /**
     * Records the literals of a restored answer.
     *
     * @param hidden the literals at positions where constants are masked
     * @param exposed the values whose tokens the answer put where constants are shown, as after LIMIT
     */
    void answered(Set<Value> hidden, Set<Value> exposed) {
        answered.addAll(hidden);
        unmasked.addAll(exposed);
    }

    /** Whether the value is the source's. It is not if an answer used it first, as in an accepted rewrite. */
    boolean isFromSource(Value value) {
        return constants.contains(value) || !answered.contains(value);
    }

    /** Whether an answer has put the value's token where constants are shown. */
    boolean wasUnmasked(Value value) {
        return unmasked.contains(value);
    }
}
