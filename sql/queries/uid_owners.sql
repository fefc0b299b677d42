-- The one measurement that each uid stands for. Anybody can write another's uid inside a measurement, so it belongs to
-- the post that the collector gave that name, or else to the first that had it. Only tier 2 has the imported ones, and
-- since it is not sorted by uid, it is searched only if one is missing.
SELECT measurement_uid, measurement_start_time, measurement_id
FROM (
    SELECT measurement_uid, measurement_start_time, measurement_id, 1 - is_collectors_uid AS doubt, arrival_time
    FROM measurement_uids FINAL WHERE measurement_uid IN /*{uids}*/
    UNION ALL
    SELECT measurement_uid, measurement_start_time, measurement_id, 2, arrival_time
    FROM analysis_web_measurement
    WHERE measurement_uid IN /*{uids}*/
        AND (SELECT uniqExact(measurement_uid) FROM measurement_uids WHERE measurement_uid IN /*{uids}*/) < length(/*{uids}*/)
)
ORDER BY measurement_uid, doubt, arrival_time, measurement_start_time, measurement_id
LIMIT 1 BY measurement_uid
