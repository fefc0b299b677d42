-- Rows that are not yet merged count too, which at worst has an hour packed again.
SELECT toUInt32(toStartOfHour(measurement_start_time)) AS hour, count() AS n_rows
FROM analysis_web_measurement
WHERE toDate(measurement_start_time) IN (SELECT toDate(toDateTime(arrayJoin({days:Array(UInt32)}))))
GROUP BY hour
