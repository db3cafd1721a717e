CREATE TYPE mood AS ENUM ('low', 'even', 'high');
CREATE DOMAIN email AS text NOT NULL CHECK (VALUE ~ '^[^@ ]+@[^@ ]+$');
CREATE DOMAIN year AS int CHECK (VALUE BETWEEN 1901 AND 2155);
CREATE TABLE country (code char(2) PRIMARY KEY CHECK (code ~ '^[A-Z]{2}$'), name varchar(9) NOT NULL UNIQUE);
CREATE TABLE tenant (id uuid PRIMARY KEY, country char(2) NOT NULL REFERENCES country, founded year, tags text[], address inet NOT NULL);
CREATE TABLE member (
    tenant_id uuid REFERENCES tenant, id int, mail email, mood mood NOT NULL, boss_id int, active bool NOT NULL,
    role text NOT NULL CHECK (role IN ('guest', 'owner', 'it''s')), profile jsonb, words tsvector, photo bytea,
    PRIMARY KEY (tenant_id, id), FOREIGN KEY (tenant_id, boss_id) REFERENCES member);
CREATE UNIQUE INDEX ON member (lower(mail));
CREATE TABLE task (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, tenant_id uuid NOT NULL, author_id int NOT NULL, owner_id int,
    sku text NOT NULL UNIQUE CHECK (sku ~ '^[A-Z]{3}-\d{4}$'), stars smallint NOT NULL CHECK (stars BETWEEN 1 AND 5),
    opened timestamptz NOT NULL, closed timestamptz CHECK (closed > opened), done bool NOT NULL CHECK (done = (closed IS NOT NULL)),
    price numeric(4, 2) NOT NULL CHECK (price > 0), twice numeric GENERATED ALWAYS AS (2 * price) STORED, spent interval, date date,
    FOREIGN KEY (tenant_id, author_id) REFERENCES member, FOREIGN KEY (tenant_id, owner_id) REFERENCES member);
CREATE TABLE store (id int PRIMARY KEY, manager_id int NOT NULL UNIQUE);
CREATE TABLE staff (id int PRIMARY KEY, store_id int NOT NULL REFERENCES store, shift tsrange, EXCLUDE USING gist (shift WITH &&));
ALTER TABLE store ADD FOREIGN KEY (manager_id) REFERENCES staff;
CREATE TABLE watcher (task_id bigint REFERENCES task, staff_id int REFERENCES staff, main bool NOT NULL, PRIMARY KEY (task_id, staff_id));
CREATE TABLE sale (id int, day date, region text NOT NULL, PRIMARY KEY (id, day, region)) PARTITION BY RANGE (day);
CREATE TABLE sale_2023 PARTITION OF sale FOR VALUES FROM ('2023-01-01') TO ('2024-01-01') PARTITION BY LIST (region);
CREATE TABLE sale_2023_north PARTITION OF sale_2023 FOR VALUES IN ('north', 'arctic');
CREATE TABLE sale_2023_rest PARTITION OF sale_2023 DEFAULT;
CREATE TABLE sale_2024 PARTITION OF sale FOR VALUES FROM ('2024-01-01') TO ('2024-02-01');
CREATE TABLE sale_rest PARTITION OF sale DEFAULT;
CREATE TABLE refund (
    id int PRIMARY KEY, sale_id int NOT NULL, day date NOT NULL, region text NOT NULL,
    FOREIGN KEY (sale_id, day, region) REFERENCES sale) PARTITION BY HASH (id);
CREATE TABLE refund_0 PARTITION OF refund FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE refund_1 PARTITION OF refund FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE MATERIALIZED VIEW takings AS SELECT day, count(*) AS sales FROM sale GROUP BY day;
CREATE UNIQUE INDEX ON takings (day);
