-- It only chooses a default range, so it need not merge. It stops at the first row, in the order of the sort key.
SELECT toUInt32(toDate(measurement_start_time)) * 86400 AS day
FROM analysis_web_measurement
WHERE /*{where}*/ AND measurement_start_time < {before:DateTime}
ORDER BY toDate(measurement_start_time) DESC
LIMIT 1
