-- Tombstones for the measurements that these sources gave before and did not give this time.
INSERT INTO measurements
SELECT * REPLACE (bitShiftLeft(bitShiftRight(row_version, 53), 53) + {version:UInt64} - 1 AS row_version, 1 AS is_deleted)
FROM (
    SELECT * FROM measurements FINAL
    WHERE toStartOfHour(measurement_start_time) IN {hours:Array(UInt32)} AND source_id IN {whole:Array(String)}
        AND row_version % bitShiftLeft(toUInt128(1), 53) < {version:UInt64}
        AND (measurement_start_time, measurement_id) NOT IN (
/*{outranked}*/
        )
)
