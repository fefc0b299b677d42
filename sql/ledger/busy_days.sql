-- A day that is still being written would be counted again each hour, so it waits until its last hour has been surveyed.
SELECT toUInt32(toDateTime(toDate(measurement_start_time), 'UTC')) AS day
FROM analysis_web_measurement
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime} AND toDate(measurement_start_time) IN (
    SELECT toDate(unit) FROM ledger_steps WHERE step = 'survey' AND unit >= {from:DateTime} AND unit < {to:DateTime} AND toHour(unit) = 23
)
GROUP BY toDate(measurement_start_time)
HAVING count() >= {rows:UInt32}
