-- Tombstones for the rows that this read did not write again, of measurements whose stored copy is from its sources.
-- A tombstone keeps its row's rank. Rows of a better copy are left alone: their writer has yet to finish.
INSERT INTO /*{table}*/
SELECT * REPLACE (bitShiftLeft(bitShiftRight(row_version, 53), 53) + {version:UInt64} - 1 AS row_version, 1 AS is_deleted)
FROM (
    SELECT o.* FROM /*{table}*/ AS o FINAL
    INNER JOIN (
        SELECT measurement_id AS owned_id, bitShiftRight(row_version, 53) AS owned_rank FROM measurements FINAL
        WHERE toStartOfHour(measurement_start_time) IN {hours:Array(UInt32)} AND source_id IN {sources:Array(String)}
            AND (source_id IN {whole:Array(String)} OR row_version % bitShiftLeft(toUInt128(1), 53) = {version:UInt64})
            AND (measurement_start_time, measurement_id) NOT IN (
/*{outranked}*/
            )
    ) AS owned ON o.measurement_id = owned_id
    WHERE toStartOfHour(o.measurement_start_time) IN {hours:Array(UInt32)}
        AND o.row_version % bitShiftLeft(toUInt128(1), 53) < {version:UInt64} AND bitShiftRight(o.row_version, 53) <= owned_rank
)
