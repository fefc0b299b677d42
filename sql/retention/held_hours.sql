SELECT DISTINCT toUnixTimestamp(toStartOfHour(measurement_start_time)) AS hour FROM /*{table}*/
WHERE measurement_start_time < {before:DateTime} AND /*{ours}*/
ORDER BY hour
