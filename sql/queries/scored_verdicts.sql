-- The verdicts of the hours that were scored since a row version.
SELECT toString(verdict) AS name, count() AS n
FROM analysis_web_measurement FINAL
WHERE toStartOfHour(measurement_start_time) IN (
    SELECT unit FROM ledger_steps FINAL WHERE step = 'score' AND row_version >= {since:UInt64}
)
GROUP BY name
ORDER BY n DESC, name
