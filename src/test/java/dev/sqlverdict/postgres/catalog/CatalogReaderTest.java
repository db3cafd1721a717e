package dev.sqlverdict.postgres.catalog;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.ColumnStatistics;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.ForeignKey;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class CatalogReaderTest {
    private static Catalog catalog;
    private static TypeCatalog types;

    @BeforeAll
    static void read() {
        try (TestDatabase database = TestDatabase.create("""
                CREATE TYPE mood AS ENUM ('sad', 'glad');
                CREATE DOMAIN code AS varchar(8) NOT NULL CHECK (VALUE <> '');
                CREATE DOMAIN short_code AS code CHECK (length(VALUE) < 4);
                CREATE TABLE typed (c short_code, price numeric(10, 2), moods mood[], tags varchar(5)[], span daterange,
                    word text COLLATE "C", twice numeric GENERATED ALWAYS AS (price * 2) STORED);
                CREATE VIEW padded AS SELECT c FROM (SELECT 1) one LEFT JOIN typed ON true;

                CREATE TABLE keyed (z int PRIMARY KEY, a int, b int, later int UNIQUE DEFERRABLE, some_rows int, word text,
                    CHECK (a > 0));
                CREATE UNIQUE INDEX a_first ON keyed (a, b) INCLUDE (word);
                CREATE UNIQUE INDEX ON keyed (some_rows) WHERE a = 1;
                CREATE UNIQUE INDEX ON keyed (lower(word));
                ALTER TABLE keyed ADD CHECK (b > 0) NOT VALID, ADD FOREIGN KEY (a) REFERENCES keyed NOT VALID;

                CREATE TABLE parent (id int NOT NULL, kept int NOT NULL, CHECK (id > 0) NO INHERIT);
                CREATE TABLE child () INHERITS (parent);

                CREATE SCHEMA "Odd";
                CREATE TABLE "Odd".whole (id int PRIMARY KEY, state text) PARTITION BY RANGE (id);
                CREATE TABLE low PARTITION OF "Odd".whole FOR VALUES FROM (0) TO (500);
                CREATE TABLE high PARTITION OF "Odd".whole DEFAULT;
                CREATE TABLE pointing (id int REFERENCES "Odd".whole);
                INSERT INTO "Odd".whole SELECT n, CASE WHEN n % 4 = 0 THEN 'a,"b"' ELSE 'done' END FROM generate_series(1, 1000) n;
                ANALYZE "Odd".whole;
                """);
                Session session = database.login().open()) {
            session.execute("CREATE SCHEMA IF NOT EXISTS sqlverdict; CREATE TABLE sqlverdict.own ()");
            // Version 18 no longer lets a child drop an inherited NOT NULL.
            session.execute(
                    "UPDATE pg_attribute SET attnotnull = false WHERE attrelid = 'child'::regclass AND attname = 'id'");
            catalog = CatalogReader.read(session);
            types = TypeCatalog.read(session);
        }
    }

    @Test
    void holdsOnlyTheUsersRelations() {
        assertThat(catalog.tables().keySet()).extracting(Name::schema).containsOnly("public", "Odd");
    }

    @Test
    void aDomainHasTheLimitsOfAllThatIsUnderIt() {
        Column column = column("typed", "c");
        assertThat(column.nullable()).isFalse();
        assertThat(column.type().sql()).isEqualTo("short_code");
        assertThat(column.type().base()).isEqualTo("varchar");
        assertThat(column.type().length()).isEqualTo(8);
        assertThat(column.type().checks()).hasSize(2).allMatch(check -> check.contains("VALUE"));
    }

    @Test
    void readsModifiersElementsAndLabels() {
        assertThat(column("typed", "price").type())
                .extracting(DataType::length, DataType::scale)
                .containsExactly(10, 2);
        assertThat(column("typed", "moods").type()).extracting("element.labels").isEqualTo(List.of("sad", "glad"));
        assertThat(column("typed", "tags").type())
                .extracting("element.sql", "element.length")
                .containsExactly("character varying(5)", 5);
        assertThat(column("typed", "span").type()).extracting("element.family").isEqualTo(DataType.Family.DATE);
        assertThat(column("typed", "word").collation()).isEqualTo("C");
        assertThat(column("typed", "twice").generated()).isTrue();
    }

    @Test
    void findsATypeByEitherName() {
        assertThat(types.named("bigint[]")).isPresent().isEqualTo(types.named("_int8"));
        assertThat(types.named("character").map(DataType::base)).contains("bpchar");
        assertThat(types.withOid(1184).map(DataType::family)).contains(DataType.Family.TIMESTAMP_WITH_ZONE);
    }

    @Test
    void countsOnlyConstraintsThatAlwaysHold() {
        assertThat(table("keyed").keys()).containsExactly(List.of("z"), List.of("a", "b"));
        assertThat(table("keyed").checks()).containsExactly("(a > 0)");
        assertThat(table("keyed").foreignKeys())
                .extracting(ForeignKey::validated)
                .containsExactly(false);
        assertThat(column("padded", "c").nullable()).isTrue();
    }

    @Test
    void aParentPromisesOnlyWhatItsChildrenKeep() {
        assertThat(table("parent").inherited()).isTrue();
        assertThat(table("parent").checks()).isEmpty();
        assertThat(table("parent").columns()).extracting(Column::nullable).containsExactly(true, false);
    }

    @Test
    void aPartitionedTableSumsItsPartitions() {
        Table whole = catalog.root(table("low"));
        assertThat(whole.inherited()).isFalse();
        assertThat(whole.rows()).isEqualTo(1000);
        assertThat(whole.bytes()).isEqualTo(table("low").bytes() + table("high").bytes());
        assertThat(table("low").partitionCondition()).contains("id < 500");
        assertThat(table("low").indexes().get(0).parent())
                .isEqualTo(whole.indexes().get(0).name());
        assertThat(table("pointing").foreignKeys())
                .extracting(ForeignKey::target)
                .containsExactly(whole.name());
        assertThat(whole.columns()).extracting("statistics.distinct").containsExactly(1000.0, 2.0);
        assertThat(requireNonNull(whole.columns().get(1).statistics()).common())
                .containsExactly(
                        new ColumnStatistics.CommonValue("done", 0.75),
                        new ColumnStatistics.CommonValue("a,\"b\"", 0.25));
    }

    private static Table table(String name) {
        return catalog.resolve(null, name).orElseThrow();
    }

    private static Column column(String table, String name) {
        return table(table).column(name).orElseThrow();
    }
}
