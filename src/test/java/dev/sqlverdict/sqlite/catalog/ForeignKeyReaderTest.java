package dev.sqlverdict.sqlite.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.catalog.ForeignKey;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import java.util.List;
import org.junit.jupiter.api.Test;

class ForeignKeyReaderTest {
    @Test
    void readsEachKeyThatHasATargetAndTellsWhetherTheRowsObeyIt() {
        try (SqliteConnection database = SqliteConnection.inMemory()) {
            database.execute("CREATE TABLE Parent (A INT, B INT, Code INT UNIQUE, PRIMARY KEY (B, A))");
            database.execute("""
                    CREATE TABLE child (X INT, Y INT, Z INT,
                        FOREIGN KEY (Y, X) REFERENCES PARENT, FOREIGN KEY (Z) REFERENCES Parent (CODE),
                        FOREIGN KEY (X) REFERENCES missing (id))""");
            database.execute("INSERT INTO parent VALUES (1, 2, 3)");
            database.execute("INSERT INTO child VALUES (1, 2, 4)");
            Name parent = ObjectNames.of("parent");

            assertThat(new ForeignKeyReader(database, ObjectNames.of("child")).read(true))
                    .containsExactly(
                            new ForeignKey(List.of("y", "x"), parent, List.of("b", "a"), true),
                            new ForeignKey(List.of("z"), parent, List.of("code"), false));
        }
    }
}
