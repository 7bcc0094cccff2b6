CREATE SCHEMA released;
CREATE TABLE released.clustered WITH (deletion_vectors_enabled = true, column_mapping_mode = 'name', checkpoint_interval = 4) AS
SELECT id, 'name ' || CAST(id % 7 AS varchar) AS name, DATE '2020-01-01' + INTERVAL '1' DAY * (id % 90) AS day, CAST(id / 8.0 AS decimal(9, 3)) AS price,
    ARRAY[id, NULL] AS list, CAST(ROW(id % 3 = 0) AS row(flag boolean)) AS nested
FROM UNNEST(sequence(1, 2000)) t (id);
ALTER TABLE released.clustered SET PROPERTIES clustered_by = ARRAY['day', 'id'];
ALTER TABLE released.clustered EXECUTE optimize;
DELETE FROM released.clustered WHERE id % 100 = 0;
UPDATE released.clustered SET name = NULL WHERE id = 7;
INSERT INTO released.clustered (id) VALUES 5000;
CREATE TABLE released.partitioned WITH (partitioned_by = ARRAY['part'], change_data_feed_enabled = true) AS
SELECT id, if(id % 2 = 0, 'even') AS part FROM UNNEST(sequence(1, 20)) t (id);
DELETE FROM released.partitioned WHERE id = 3;
CREATE VIEW released.names AS SELECT DISTINCT name FROM released.clustered;
