-- One of each kind of object, with awkward names.
CREATE SCHEMA "Odd ""Schema""";
CREATE SCHEMA tools;
CREATE EXTENSION citext SCHEMA tools;
CREATE EXTENSION pg_trgm;
CREATE EXTENSION btree_gist;

CREATE COLLATION tools.blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE TYPE mood AS ENUM ('sad', 'it''s fine', 'glad');
ALTER TYPE mood ADD VALUE 'numb' BEFORE 'sad';
CREATE DOMAIN positive AS numeric(8, 2) DEFAULT 1 NOT NULL CHECK (VALUE > 0);
CREATE DOMAIN tag_list AS varchar(10)[];
CREATE TYPE "Odd ""Schema""".pair AS (amount positive, "Label" text COLLATE "C");
CREATE TYPE span AS RANGE (subtype = float8, subtype_diff = float8mi);
CREATE TEXT SEARCH DICTIONARY tools.plain (template = simple, stopwords = english);
CREATE TEXT SEARCH CONFIGURATION tools.notes (parser = default);
ALTER TEXT SEARCH CONFIGURATION tools.notes ADD MAPPING FOR asciiword WITH tools.plain, english_stem;
CREATE SEQUENCE tools.tickets AS int START 100 INCREMENT 5 CYCLE;

CREATE FUNCTION tools.twice(int) RETURNS int LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN $1 * 2;
CREATE FUNCTION tools.glue(text, text) RETURNS text LANGUAGE sql IMMUTABLE AS $$ SELECT greatest($1, $2) $$;
CREATE AGGREGATE tools.last_word(text) (sfunc = tools.glue, stype = text, initcond = '', sortop = >);
CREATE FUNCTION tools.near(int, int) RETURNS bool LANGUAGE sql IMMUTABLE AS 'SELECT abs($1 - $2) < 2';
CREATE OPERATOR ~=~ (function = tools.near, leftarg = int, rightarg = int, commutator = ~=~, restrict = eqsel);
CREATE FUNCTION tools.rank(mood) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT length($1::text)';
CREATE CAST (mood AS int) WITH FUNCTION tools.rank(mood) AS ASSIGNMENT;

CREATE TABLE region (id int PRIMARY KEY, name text NOT NULL UNIQUE DEFERRABLE INITIALLY DEFERRED);
INSERT INTO region SELECT n, 'region ' || n FROM generate_series(0, 9) n;

CREATE TABLE "Odd ""Schema"""."Person?" (
    id int GENERATED ALWAYS AS IDENTITY (START 7) PRIMARY KEY WITH (fillfactor = 80),
    gone int,
    "select" tools.citext NOT NULL,
    nick text COLLATE tools.blind,
    mood mood DEFAULT 'glad',
    moods mood[],
    tags tag_list,
    wealth positive,
    pair "Odd ""Schema""".pair,
    span span,
    period tstzrange,
    ticket int DEFAULT nextval('tools.tickets'),
    doubled int GENERATED ALWAYS AS (tools.twice(id)) STORED,
    words tsvector,
    facts jsonb,
    raw json,
    config regconfig,
    region int REFERENCES region ON DELETE CASCADE,
    CHECK (id > 0),
    EXCLUDE USING gist (id WITH =, period WITH &&)
) WITH (fillfactor = 90, toast.autovacuum_enabled = false, autovacuum_enabled = false);
ALTER TABLE "Odd ""Schema"""."Person?" DROP gone, ALTER nick SET STATISTICS 7, ALTER facts SET STORAGE EXTERNAL,
    ALTER region SET (n_distinct = 10), ALTER raw SET COMPRESSION pglz;
INSERT INTO "Odd ""Schema"""."Person?" ("select", nick, mood, moods, tags, pair, span, period, words, facts, raw, config, region)
SELECT 'Name' || n % 50, E'tab\t"é\\' || n % 7, (ARRAY['sad', 'glad'])[1 + (n % 9 = 0)::int]::mood, '{sad,glad}',
       ARRAY['t' || n % 5, 'all'], (n, 'x,y')::"Odd ""Schema""".pair, span(n, n + 0.1),
       tstzrange('2020-01-01', '2020-01-02'::timestamptz + n * interval '1 hour'),
       to_tsvector('tools.notes', 'the cats ' || repeat('a', n % 4 + 2)), jsonb_build_object('k', n % 3), '{"a":  1}', 'english', n % 10
FROM generate_series(1, 2000) n ORDER BY md5(n::text);
ALTER TABLE "Odd ""Schema"""."Person?" ADD CONSTRAINT never_checked CHECK (id > 1000) NOT VALID;
CREATE INDEX "By Nick" ON "Odd ""Schema"""."Person?" USING gin ((nick COLLATE "C") gin_trgm_ops);
CREATE INDEX by_twice ON "Odd ""Schema"""."Person?" (tools.twice(region) DESC NULLS LAST) INCLUDE (mood) WHERE mood = 'glad';
CREATE INDEX by_key ON "Odd ""Schema"""."Person?" ((facts ->> 'k'));
ALTER INDEX "Odd ""Schema""".by_key ALTER 1 SET STATISTICS 20;
CREATE STATISTICS tools.together (ndistinct, dependencies) ON region, mood FROM "Odd ""Schema"""."Person?";
ALTER STATISTICS tools.together SET STATISTICS 50;

CREATE TABLE event (id bigserial, day date NOT NULL, region int REFERENCES region, note text CHECK (note <> ''), PRIMARY KEY (id, day))
    PARTITION BY RANGE (day);
CREATE TABLE event_old (note text, region int, day date NOT NULL, id bigint NOT NULL, CONSTRAINT event_note_check CHECK (note <> ''));
CREATE INDEX my_own_name ON event_old (region);
ALTER TABLE event ATTACH PARTITION event_old FOR VALUES FROM (MINVALUE) TO ('2021-01-01');
CREATE TABLE event_new PARTITION OF event FOR VALUES FROM ('2021-01-01') TO ('2022-01-01') PARTITION BY HASH (id);
CREATE TABLE tools.event_even PARTITION OF event_new FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE tools.event_odd PARTITION OF event_new FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE event_rest PARTITION OF event DEFAULT;
CREATE INDEX ON event (region);
INSERT INTO event (day, region, note) SELECT date '2020-06-01' + n % 700, n % 10, 'n' || n FROM generate_series(1, 3000) n;
CREATE UNLOGGED TABLE remark (event bigint, day date, FOREIGN KEY (event, day) REFERENCES event);
INSERT INTO remark SELECT id, day FROM event WHERE id < 20;

CREATE TABLE animal (name text CHECK (name <> ''), legs int DEFAULT 4);
CREATE TABLE bird (wings int) INHERITS (animal);
INSERT INTO animal VALUES ('cat');
INSERT INTO bird VALUES ('hen', 2, 2);
CREATE TABLE nothing ();
INSERT INTO nothing DEFAULT VALUES;

CREATE TABLE audit (what text);
CREATE FUNCTION tools.log() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO audit VALUES (TG_OP); RETURN NEW; END $$;
CREATE TRIGGER logged AFTER INSERT ON event FOR EACH ROW EXECUTE FUNCTION tools.log();
CREATE TRIGGER resting BEFORE UPDATE OF legs ON animal FOR EACH ROW WHEN (NEW.legs > 4) EXECUTE FUNCTION tools.log();
ALTER TABLE animal DISABLE TRIGGER resting;
CREATE RULE kept AS ON DELETE TO animal DO INSTEAD NOTHING;
CREATE POLICY visible ON animal AS RESTRICTIVE FOR SELECT USING (legs IN (SELECT id FROM region));

CREATE VIEW by_region WITH (security_barrier) AS
    SELECT r.id, r.name, count(*) FROM region r JOIN "Odd ""Schema"""."Person?" p ON p.region = r.id GROUP BY r.id;
CREATE MATERIALIZED VIEW stale AS SELECT name, legs FROM animal;
CREATE UNIQUE INDEX ON stale (name);
CREATE MATERIALIZED VIEW unfilled AS SELECT 1 AS one WITH NO DATA;
INSERT INTO animal VALUES ('added after the refresh');

CREATE TABLE rate (percent int);
CREATE TABLE tools.rate (percent int);
INSERT INTO rate VALUES (19);
INSERT INTO tools.rate VALUES (7);
CREATE FUNCTION reduced() RETURNS int LANGUAGE plpgsql STABLE SET search_path = tools AS $body$
DECLARE found rate%ROWTYPE;
BEGIN
    EXECUTE $q$SELECT * FROM rate$q$ INTO found;
    RETURN found.percent;
END $body$;
CREATE PROCEDURE tidy(INOUT n int) LANGUAGE sql AS 'SELECT count(*)::int FROM nothing';
ANALYZE;
-- Last, as the driver splits no statements after this form.
CREATE FUNCTION rates() RETURNS SETOF rate LANGUAGE sql STABLE BEGIN ATOMIC SELECT * FROM rate; END;
