SELECT toUInt32(toStartOfDay(measurement_start_time)) AS day, count() AS n_rows
FROM analysis_web_measurement
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
GROUP BY day
