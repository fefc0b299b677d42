INSERT INTO source_hours (hour, probe_cc, probe_asn, source, n_observers, row_version)
SELECT
    toUInt32(toStartOfHour(measurement_start_time)) AS hour, probe_cc, probe_asn,
    if(notEmpty(probe_id), sipHash64(probe_cc, probe_id), cityHash64(probe_asn, software_name, software_version, platform, architecture)) AS source,
    uniqExact(if(notEmpty(probe_id), '', session_id)),
    {version:UInt64}
FROM measurements FINAL
WHERE /*{in_hours}*/
    AND probe_asn != 0 AND probe_cc NOT IN ('', 'ZZ') AND arrival_precision != 'day'
    AND abs(toInt64(toUInt32(arrival_time)) - toUInt32(measurement_start_time)) <= {prompt:UInt32}
    AND measurement_id NOT IN (
/*{set_aside}*/
    )
GROUP BY hour, probe_cc, probe_asn, source
