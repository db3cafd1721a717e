package dev.sqlverdict.generate;

import java.util.HashMap;
import java.util.Map;

/** Sorts things into classes that can only grow together. */
final class Classes<T> {
    private final Map<T, T> parents = new HashMap<>();

    /** The same member for all of one class. */
    T representative(T member) {
        T parent = parents.get(member);
        if (parent == null) {
            return member;
        }
        T root = representative(parent);
        parents.put(member, root);
        return root;
    }

    boolean together(T first, T second) {
        return representative(first).equals(representative(second));
    }

    /** Returns whether they were apart. */
    boolean join(T first, T second) {
        boolean apart = !together(first, second);
        if (apart) {
            parents.put(representative(second), representative(first));
        }
        return apart;
    }
}
