CREATE TABLE trucks (id int PRIMARY KEY, capacity int NOT NULL CHECK (capacity >= 500));
CREATE TABLE crates (
    id int PRIMARY KEY, truck int NOT NULL REFERENCES trucks, kg int NOT NULL CHECK (kg BETWEEN 1 AND 90),
    price numeric(6, 2) NOT NULL CHECK (price BETWEEN 0 AND 50), units int NOT NULL CHECK (units BETWEEN 1 AND 4), product text NOT NULL);
CREATE TABLE orders (id int PRIMARY KEY, due date NOT NULL, placed timestamptz NOT NULL, seen timestamp, code text, truck int);
ALTER TABLE orders ADD FOREIGN KEY (truck) REFERENCES trucks NOT VALID;
CREATE TABLE plots (
    id int PRIMARY KEY, width int NOT NULL CHECK (width BETWEEN 1 AND 60000), depth int NOT NULL CHECK (depth BETWEEN 1 AND 60000),
    worth int NOT NULL CHECK (worth BETWEEN 0 AND 2000000000), margin numeric, slope float8);
CREATE MATERIALIZED VIEW loads AS SELECT truck, sum(kg) AS kg FROM crates GROUP BY truck;
