SELECT toUnixTimestamp(toStartOfHour(max(measurement_start_time))) AS hour
FROM analysis_web_measurement
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time <= {now:DateTime}
HAVING count() > 0
