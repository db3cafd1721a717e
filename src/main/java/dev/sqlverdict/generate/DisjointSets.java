package dev.sqlverdict.generate;

import java.util.HashMap;
import java.util.Map;

/** A union-find structure, whose sets can be merged but never split. */
final class DisjointSets<T> {
    private final Map<T, T> parents = new HashMap<>();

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

    /** Merges the two members' sets, and returns whether they were separate. */
    boolean join(T first, T second) {
        boolean apart = !together(first, second);
        if (apart) {
            parents.put(representative(second), representative(first));
        }
        return apart;
    }
}
