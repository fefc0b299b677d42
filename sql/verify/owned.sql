-- For each key and ETag: the measurements of these hours whose stored copy it gave, and their observations.
WITH observations AS (
    SELECT measurement_id, count() AS n
    FROM (
        SELECT measurement_id FROM obs_web FINAL WHERE /*{in_hours}*/
        UNION ALL SELECT measurement_id FROM obs_web_ctrl FINAL WHERE /*{in_hours}*/
        UNION ALL SELECT measurement_id FROM obs_http_middlebox FINAL WHERE /*{in_hours}*/
    )
    GROUP BY measurement_id
)
SELECT source_id, count() AS n_measurements, sum(n) AS n_observations, groupUniqArray(hour) AS start_hours
FROM (
    SELECT source_id, measurement_id, toUnixTimestamp(toStartOfHour(measurement_start_time)) AS hour
    FROM measurements FINAL WHERE /*{in_hours}*/
) AS stored
LEFT JOIN observations USING (measurement_id)
GROUP BY source_id
SETTINGS join_use_nulls = 0
