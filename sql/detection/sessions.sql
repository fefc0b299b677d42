-- The observers of each network in each hour, of any test. What was uploaded late may have been measured offline.
SELECT probe_cc, probe_asn, groupArray(hour) AS hours, groupArray(observers) AS counts, groupArray(devices) AS devices, groupArray(is_named) AS named
FROM (
    SELECT
        probe_cc, probe_asn,
        toUInt32(toStartOfHour(measurement_start_time)) AS hour,
        uniqExact(if(notEmpty(probe_id), cityHash64(probe_id), cityHash64(session_id))) AS observers,
        arraySlice(arraySort(groupUniqArray(if(notEmpty(probe_id), cityHash64(probe_id), cityHash64(software_name, software_version, platform, architecture)) % 65536)), 1, 3) AS devices,
        min(notEmpty(probe_id)) AS is_named
    FROM measurements FINAL
    WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
        AND probe_asn != 0 AND probe_cc NOT IN ('', 'ZZ') AND arrival_precision != 'day'
        AND abs(toInt64(toUInt32(arrival_time)) - toUInt32(measurement_start_time)) <= {prompt:UInt32}
    GROUP BY probe_cc, probe_asn, hour
)
GROUP BY probe_cc, probe_asn
ORDER BY probe_cc, probe_asn
