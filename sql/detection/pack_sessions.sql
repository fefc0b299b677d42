-- What was uploaded late may have been measured offline, and shows nothing of a shutdown.
INSERT INTO hourly_sessions (hour, digest, countries, probe_asns, counts, devices, named, row_version)
SELECT wanted.hour, wanted.digest, packed.* EXCEPT (hour), {version:UInt64}
FROM (
    SELECT hour, groupArray(probe_cc), groupArray(probe_asn), groupArray(observers), groupArray(devices), groupArray(is_named)
    FROM (
        SELECT
            probe_cc, probe_asn,
            toUInt32(toStartOfHour(measurement_start_time)) AS hour,
            uniqExact(if(notEmpty(probe_id), cityHash64(probe_id), cityHash64(session_id))) AS observers,
            arraySlice(arraySort(groupUniqArray(if(notEmpty(probe_id), cityHash64(probe_id), cityHash64(software_name, software_version, platform, architecture)) % 65536)), 1, 3) AS devices,
            min(notEmpty(probe_id)) AS is_named
        FROM measurements FINAL
        WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime} 
            AND toStartOfHour(measurement_start_time) IN (SELECT toDateTime(arrayJoin({hours:Array(UInt32)})))
            AND probe_asn != 0 AND probe_cc NOT IN ('', 'ZZ') AND arrival_precision != 'day'
            AND abs(toInt64(toUInt32(arrival_time)) - toUInt32(measurement_start_time)) <= {prompt:UInt32}
        GROUP BY probe_cc, probe_asn, hour
    )
    GROUP BY hour
) AS packed
RIGHT JOIN (
    SELECT hour, digest FROM numbers(1) ARRAY JOIN {hours:Array(UInt32)} AS hour, {digests:Array(String)} AS digest
) AS wanted ON packed.hour = wanted.hour
SETTINGS join_use_nulls = 0, query_plan_join_swap_table = 'false'
