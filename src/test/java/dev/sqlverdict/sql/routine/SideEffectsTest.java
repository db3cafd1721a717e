package dev.sqlverdict.sql.routine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SideEffectsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            IF a > 0 THEN NOTIFY c; END IF;                  | IF a > 9 THEN NOTIFY c; END IF;                       | false
            IF a THEN NOTIFY c; END IF;                      | IF a THEN NULL; ELSE NOTIFY c; END IF;                | false
            NOTIFY c;                                        | IF a THEN RETURN; END IF; NOTIFY c;                   | false
            FOR i IN 1..3 LOOP PERFORM ring(i); END LOOP;    | FOR i IN 1..2 LOOP PERFORM ring(i); END LOOP;         | false
            <<l>> LOOP EXIT WHEN a; NOTIFY c; END LOOP;      | <<l>> LOOP EXIT WHEN b; NOTIFY c; END LOOP;           | false
            PERFORM ring(1); PERFORM ring(1);                | PERFORM ring(1);                                      | false
            PERFORM FROM t FOR UPDATE;                       | PERFORM FROM t FOR UPDATE SKIP LOCKED;                | false
            PERFORM FROM t FOR UPDATE;                       | PERFORM FROM t FOR SHARE;                             | false
            PERFORM FROM t WHERE a FOR UPDATE;               | PERFORM FROM t WHERE b FOR UPDATE;                    | false
            LOCK t; DELETE FROM u;                           | DELETE FROM u; LOCK t;                                | false
            FOR r IN TABLE t LOOP x := 1; END LOOP; NOTIFY c; | x := CASE WHEN a THEN 1 END; notify c; RETURN;       | true
            PERFORM FROM t FOR UPDATE; x := 1;               | IF a THEN x := 2; END IF; perform from t for update;  | true
            """)
    void effectsAndLocksCountWithTheirConditions(String original, String proposed, boolean alike) {
        SideEffects before = of(original);
        SideEffects after = of(proposed);

        assertThat(before.effects.equals(after.effects) && before.locks.equals(after.locks))
                .isEqualTo(alike);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE TEMP TABLE t ON COMMIT DROP AS SELECT 1;                           | true
            CREATE TEMP TABLE IF NOT EXISTS t AS SELECT 1; TRUNCATE t;                | true
            CREATE TEMP TABLE t (); IF a THEN RETURN; END IF; DROP TABLE t;           | true
            CREATE TEMP TABLE t (); RETURN QUERY TABLE t; DROP TABLE t;               | false
            DROP TABLE IF EXISTS pg_temp.t; CREATE TEMP TABLE t AS SELECT 1;          | false
            CREATE TEMP TABLE IF NOT EXISTS t (a int); TRUNCATE t;                    | false
            """)
    void aTemporaryTableMustNotMeetTheNextCall(String code, boolean leftOver) {
        assertThat(of(code).temporary.leftOver().contains("t")).isEqualTo(leftOver);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        FOR i IN REVERSE 3..1 LOOP RETURN NEXT i; END LOOP;                | true
        FOR r IN (SELECT a FROM t ORDER BY a) LOOP RETURN NEXT r; END LOOP; | true
        RETURN QUERY (SELECT a FROM t ORDER BY a);                         | true
        FOR r IN SELECT a FROM t LOOP RETURN NEXT r; END LOOP;             | false
        RETURN QUERY SELECT rank() OVER (ORDER BY a) FROM t;               | false
        """)
    void aSetKeepsTheOrderThatItsCodeGivesIt(String code, boolean ordered) {
        assertThat(RoutineCode.givesAnOrder(code)).isEqualTo(ordered);
    }

    private static SideEffects of(String statements) {
        return new SideEffects(List.of("DECLARE x int; BEGIN " + statements + " END"), "ring"::equals);
    }
}
