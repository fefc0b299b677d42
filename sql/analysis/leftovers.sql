-- Rows that the latest finished scoring of their hour did not produce, and imported rows that one of ours replaces.
SELECT * FROM analysis_web_measurement FINAL
WHERE /*{in_hours}*/
    AND if(
        row_version = 0,
        measurement_uid IN (SELECT measurement_uid FROM analysis_web_measurement FINAL WHERE /*{in_hours}*/ AND row_version > 0)
            OR
/*{is_read_without_uid}*/,
        row_version < transform(toUnixTimestamp(toStartOfHour(measurement_start_time)), {hours:Array(UInt32)}, {versions:Array(UInt64)}, toUInt64(0))
    )
