CREATE TABLE rooms (id int PRIMARY KEY, site int NOT NULL, label text NOT NULL, closed date, extras jsonb);
CREATE UNIQUE INDEX ON rooms (site, label) WHERE closed IS NULL;
