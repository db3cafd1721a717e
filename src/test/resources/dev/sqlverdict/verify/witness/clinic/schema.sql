-- Every kind of constraint, and objects that stand between a query and its tables.
CREATE EXTENSION btree_gist;
CREATE TYPE urgency AS ENUM ('low', 'normal', 'high');
CREATE DOMAIN postcode AS text CHECK (VALUE ~ '^[A-Z]{2}[0-9]{3}$');
CREATE TABLE wards (
  site int, code char(3), head_id bigint NOT NULL, beds smallint NOT NULL CHECK (beds BETWEEN 20 AND 40),
  PRIMARY KEY (site, code)
);
CREATE TABLE staff (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  site int NOT NULL, ward char(3) NOT NULL, boss_id bigint REFERENCES staff,
  email varchar(40) NOT NULL CHECK (email LIKE '%@%'), "Grade" int DEFAULT 3, salary numeric(8,2) NOT NULL,
  yearly numeric GENERATED ALWAYS AS (salary * 12) STORED,
  FOREIGN KEY (site, ward) REFERENCES wards
);
CREATE UNIQUE INDEX ON staff (lower(email));
ALTER TABLE wards ADD FOREIGN KEY (head_id) REFERENCES staff;
CREATE TABLE patients (
  id uuid PRIMARY KEY, name text NOT NULL, home postcode NOT NULL, born date, address inet NOT NULL,
  notes jsonb, allergies text[], weight real, active boolean
);
CREATE TABLE stays (
  id serial PRIMARY KEY, patient_id uuid NOT NULL REFERENCES patients, bed int NOT NULL, during daterange NOT NULL,
  is_current boolean NOT NULL, EXCLUDE USING gist (bed WITH =, during WITH &&)
);
CREATE UNIQUE INDEX ON stays (patient_id) WHERE is_current;
CREATE TABLE visits (
  id bigint, seen_at timestamptz, patient_id uuid REFERENCES patients, doctor_id bigint, level urgency NOT NULL,
  minutes int, waited interval, PRIMARY KEY (id, seen_at)
) PARTITION BY RANGE (seen_at);
CREATE TABLE visits_2018 PARTITION OF visits FOR VALUES FROM ('2018-01-01') TO ('2019-01-01');
CREATE TABLE visits_2019 PARTITION OF visits FOR VALUES FROM ('2019-01-01') TO ('2020-01-01');
CREATE TABLE readings (device text, taken timestamp, value int, raw text);
CREATE FUNCTION distort() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.value := coalesce(NEW.value, 0); RETURN NEW; END $$;
CREATE TRIGGER distort BEFORE INSERT ON readings FOR EACH ROW EXECUTE FUNCTION distort();
CREATE VIEW long_visits AS SELECT id, doctor_id AS doctor, level, minutes FROM visits WHERE minutes > 475;
CREATE MATERIALIZED VIEW doctor_load AS SELECT doctor, count(*) AS n FROM long_visits GROUP BY doctor;
CREATE FUNCTION current_stays(patient uuid) RETURNS bigint LANGUAGE sql STABLE
  AS $$ SELECT count(*) FROM stays WHERE patient_id = patient AND bed = 77 $$;
CREATE TABLE devices (id int PRIMARY KEY, "end" date);
CREATE TABLE scanners (model text NOT NULL) INHERITS (devices);
