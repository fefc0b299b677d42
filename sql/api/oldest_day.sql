SELECT toUInt32(toDate(measurement_start_time)) * 86400 AS day
FROM analysis_web_measurement
WHERE /*{where}*/
ORDER BY toDate(measurement_start_time)
LIMIT 1
