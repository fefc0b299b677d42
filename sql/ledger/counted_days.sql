-- The days whose counts were taken after the last write to any of their hours, and with what is now set aside left out.
SELECT toUInt32(midnight) AS day
FROM (
    SELECT day AS midnight, row_version AS counted, toUInt64(0) AS written FROM day_counts FINAL
    LEFT JOIN (
/*{set_aside_days}*/
    ) AS now ON now.start = day
    WHERE day >= {from:DateTime} AND day < {to:DateTime} AND set_aside = now.digest
    UNION ALL
    SELECT toStartOfDay(unit), 0, row_version FROM ledger_steps WHERE step IN ('score', 'survey') AND unit >= {from:DateTime} AND unit < {to:DateTime}
    UNION ALL
    SELECT toStartOfDay(start_hour), 0, row_version FROM ledger_hours WHERE start_hour >= {from:DateTime} AND start_hour < {to:DateTime}
)
GROUP BY midnight
HAVING max(counted) >= greatest(max(written), 1)
ORDER BY midnight
