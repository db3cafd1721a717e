CREATE TABLE t (id integer PRIMARY KEY, a integer, b text);
CREATE TABLE u (id integer PRIMARY KEY, t_id integer, c integer NOT NULL);
CREATE INDEX t_a ON t (a);
CREATE VIEW v AS SELECT id, a + 1 AS next FROM t WHERE a > 1;
INSERT INTO t VALUES (1, 3, 'x'), (2, NULL, 'Yy'), (3, 2, NULL), (4, 3, '10');
INSERT INTO u VALUES (1, 1, 7), (2, 1, 5), (5, 3, 5), (6, NULL, 0);
CREATE TABLE w (cells integer[]);
INSERT INTO w VALUES ('{1,2}');
