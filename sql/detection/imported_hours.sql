-- Hours with imported or restored rows that have no checksum yet. Detection must still include them.
SELECT DISTINCT toUInt32(toStartOfHour(measurement_start_time)) AS hour
FROM analysis_web_measurement
WHERE row_version = 0 AND measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
    AND toDate(measurement_start_time) NOT IN (
        SELECT toDate(unit) AS date FROM ledger_steps WHERE step = 'survey' GROUP BY date HAVING uniqExact(unit) = 24
    )
    AND hour NOT IN (SELECT toUInt32(unit) FROM ledger_steps WHERE step = 'survey')
