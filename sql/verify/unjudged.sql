-- For each hour: measurements with an endpoint to judge and no verdict, and verdicts that their narrow copy lacks.
SELECT hour, countIf(observed AND judged = 0) AS analysis_web_measurement, sum(greatest(0, judged - copied)) AS analysis_by_target
FROM (
    SELECT
        toUnixTimestamp(toStartOfHour(measurement_start_time)) AS hour,
        countIf(source = 1) > 0 AS observed, toInt64(countIf(source = 2)) AS judged, toInt64(countIf(source = 3)) AS copied
    FROM (
        SELECT measurement_start_time, sipHash64(measurement_id) AS measurement, 1 AS source
        FROM obs_web FINAL WHERE /*{in_hours}*/ AND row_version > 0 AND NOT has(tags, 'tunnel')
        UNION ALL
        SELECT measurement_start_time, sipHash64(measurement_id), 2 FROM analysis_web_measurement FINAL WHERE /*{in_hours}*/ AND row_version > 0
        UNION ALL
        SELECT measurement_start_time, measurement_hash, 3 FROM analysis_by_target FINAL WHERE /*{in_hours}*/
    )
    GROUP BY hour, measurement
)
GROUP BY hour
HAVING analysis_web_measurement + analysis_by_target > 0
ORDER BY hour
SETTINGS max_bytes_before_external_group_by = 400000000
