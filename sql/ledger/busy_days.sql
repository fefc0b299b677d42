SELECT toUInt32(toDateTime(toDate(measurement_start_time), 'UTC')) AS day
FROM analysis_web_measurement
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
GROUP BY toDate(measurement_start_time)
HAVING count() >= {rows:UInt32}
