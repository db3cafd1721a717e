package dev.sqlverdict.generate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegexSampleTest {
    @ParameterizedTest
    @ValueSource(strings = {"^[A-Z]{2}\\d{3,5}$", "^[^@]+@[a-z]+\\.(com|org)$", "^\\+?(?:\\d[ -]?){7}$", "a.*b"})
    void matchesItsPattern(String pattern) {
        IntStream.range(0, 20)
                .forEach(seed ->
                        assertThat(RegexSample.of(pattern, new Random(seed))).matches(pattern));
    }

    @Property(seed = "1")
    void staysShortForAnyText(
            @ForAll
                    @StringLength(max = 30)
                    @Chars({'(', ')', '[', ']', '{', '}', '9', '|', '\\', '*', '?', ':', '^', 'a'})
                    String text) {
        assertThat(RegexSample.of(text, new Random(1))).hasSizeLessThanOrEqualTo(300);
    }
}
