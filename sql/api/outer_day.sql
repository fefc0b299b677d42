-- The oldest or newest day. It only chooses a default range, so it does without FINAL, and stops at the first row.
SELECT toUInt32(toDate(measurement_start_time)) * 86400 AS day
FROM analysis_web_measurement
WHERE /*{where}*/
ORDER BY toDate(measurement_start_time) /*{order}*/
LIMIT 1
