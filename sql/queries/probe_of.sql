-- Who made a measurement: its probe, or else its session.
SELECT notEmpty(probe_id) AS has_id, if(has_id, toString(probe_id), session_id) AS value
FROM (
/*{uploaders}*/
)
WHERE (toDate(measurement_start_time), measurement_start_time, measurement_id) IN (
    SELECT toDate(measurement_start_time), measurement_start_time, measurement_id FROM (
/*{owners}*/
    )
)
LIMIT 1
