SELECT toUInt32(toDate(measurement_start_time)) * 86400 AS day, count() AS n
FROM analysis_web_measurement
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
GROUP BY day
