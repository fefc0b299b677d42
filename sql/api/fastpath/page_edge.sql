-- The start time of the row at some place in a list. It is only a guess, so it does without FINAL.
SELECT toUInt32(measurement_start_time) AS time
FROM analysis_web_measurement
WHERE /*{where}*/
ORDER BY measurement_start_time /*{order}*/
LIMIT 1 OFFSET {offset:UInt64}
