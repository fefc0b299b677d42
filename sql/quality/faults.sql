INSERT INTO faulty_measurements (ts, type, uid, probe_cc, probe_asn, details, start_hour, measurement_ids, is_excluded, row_version)
WITH started AS (
    SELECT *, toStartOfHour(measurement_start_time) AS hour
    FROM measurements FINAL
    WHERE /*{in_hours}*/ AND /*{sees_tier_1}*/
)
SELECT ts, type, reinterpretAsUUID(sipHash128(type, subject)), probe_cc, probe_asn, details, hour, ids, excluded, {version:UInt64}
FROM (
    SELECT
        max(arrival_time) AS ts, 'volume' AS type, probe_cc, probe_asn, hour,
        toJSONString(CAST(
            (minute, minute + 60, engine_version, software_name, software_version, platform, architecture, count(), {volume:UInt32}),
            'Tuple(start_time DateTime, end_time DateTime, engine_version String, software_name String, software_version String,
                   platform String, architecture String, total UInt32, threshold UInt32)'
        )) AS details,
        toString((minute, /*{burst_columns}*/)) AS subject,
        arraySort(groupArray(measurement_id)) AS ids, 1 AS excluded
    FROM started
    -- Measurements that are already set aside must not count towards a burst, which would flag the honest ones beside them.
    WHERE NOT /*{has_wrong_clock}*/ AND measurement_id NOT IN (
/*{excluded}*/
    )
    GROUP BY toStartOfMinute(measurement_start_time) AS minute, hour, /*{burst_columns}*/
    HAVING count() >= {volume:UInt32}

    UNION ALL

    SELECT
        arrival_time, if(diff > 0, 'time_inconsistency_future', 'time_inconsistency_past'), probe_cc, probe_asn, hour,
        toJSONString(CAST(
            (measurement_uid, ifNull(claimed_start_time, measurement_start_time), arrival_time, diff, if(diff > 0, {future:Int64}, {past:Int64}),
             software_name, software_version, platform),
            'Tuple(measurement_uid String, measurement_start_time DateTime, uid_timestamp DateTime, diff_seconds Int64,
                   threshold Int64, software_name String, software_version String, platform String)'
        )),
        measurement_id, [measurement_id], /*{has_wrong_clock}*/
    FROM (SELECT *, /*{clock_error}*/ AS diff FROM started)
    WHERE /*{has_wrong_clock}*/ OR /*{is_late}*/
)
