-- Tombstones for imported observations of measurements that have since been read from the archive.
INSERT INTO /*{table}*/
SELECT * REPLACE (1 AS row_version, 1 AS is_deleted) FROM (
    SELECT * FROM /*{table}*/ FINAL
    WHERE /*{in_hours}*/ AND row_version = 0
        AND measurement_uid IN (SELECT measurement_uid FROM measurements FINAL WHERE /*{in_hours}*/)
)
