-- The days whose counts were taken after the last write to any of their hours.
SELECT toUInt32(start) AS day
FROM (
    SELECT day AS start, row_version AS counted, toUInt64(0) AS written FROM day_counts WHERE day >= {from:DateTime} AND day < {to:DateTime}
    UNION ALL
    SELECT toStartOfDay(unit), 0, row_version FROM ledger_steps WHERE step IN ('score', 'survey') AND unit >= {from:DateTime} AND unit < {to:DateTime}
    UNION ALL
    SELECT toStartOfDay(start_hour), 0, row_version FROM ledger_hours WHERE start_hour >= {from:DateTime} AND start_hour < {to:DateTime}
)
GROUP BY start
HAVING max(counted) >= greatest(max(written), 1)
ORDER BY start
