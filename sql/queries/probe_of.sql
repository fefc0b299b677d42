-- Who made a measurement: its probe, or else its session.
SELECT notEmpty(probe_id) AS has_id, if(has_id, toString(probe_id), session_id) AS value
FROM analysis_web_measurement FINAL
WHERE measurement_uid = {uid:String} OR measurement_id IN (SELECT measurement_id FROM measurement_uids WHERE measurement_uid = {uid:String})
LIMIT 1
