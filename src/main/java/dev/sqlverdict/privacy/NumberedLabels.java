package dev.sqlverdict.privacy;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import java.util.Optional;

/** Replaces texts of one kind with numbered labels, such as {@code query_1}, and maps them back. */
final class NumberedLabels {
    private final String prefix;
    private final BiMap<String, String> shown = HashBiMap.create();

    NumberedLabels(String prefix) {
        this.prefix = prefix;
    }

    String show(String text) {
        return shown.computeIfAbsent(text, unused -> prefix + (shown.size() + 1));
    }

    Optional<String> original(String label) {
        return Optional.ofNullable(shown.inverse().get(label));
    }
}
