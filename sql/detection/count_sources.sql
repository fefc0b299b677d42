INSERT INTO source_hours (hour, probe_cc, probe_asn, source, n_observers, row_version)
SELECT
    toUInt32(toStartOfHour(measurement_start_time)) AS hour, probe_cc, probe_asn,
    if(notEmpty(probe_id), sipHash64(probe_cc, probe_id), cityHash64(probe_asn, software_name, software_version, platform, architecture)) AS source,
    uniqExact(if(notEmpty(probe_id), '', session_id)),
    {version:UInt64}
FROM measurements FINAL
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
    AND toStartOfHour(measurement_start_time) IN (SELECT toDateTime(arrayJoin({hours:Array(UInt32)})))
    AND probe_asn != 0 AND probe_cc NOT IN ('', 'ZZ') AND arrival_precision != 'day'
    AND abs(toInt64(toUInt32(arrival_time)) - toUInt32(measurement_start_time)) <= {prompt:UInt32}
    AND measurement_id NOT IN (
/*{set_aside}*/
    )
GROUP BY hour, probe_cc, probe_asn, source
SETTINGS max_partitions_per_insert_block = 0
