-- The days or months whose counts are valid: taken after the last write to their hours, with the current flags and
-- exclusions.
SELECT toUInt32(midnight) AS start, max(counted) AS version
FROM (
    SELECT /*{unit}*/ AS midnight, row_version AS counted, toUInt64(0) AS written FROM /*{unit}*/_counts FINAL
    LEFT JOIN (
/*{digests}*/
    ) AS now ON now.start = midnight
    WHERE midnight >= {from:DateTime} AND midnight < {to:DateTime} AND set_aside = now.digest
    UNION ALL
    SELECT toDateTime(/*{start_of}*/(unit), 'UTC'), 0, row_version FROM ledger_steps
    WHERE step IN ('score', 'survey') AND unit >= {from:DateTime} AND unit < {to:DateTime}
    UNION ALL
    SELECT toDateTime(/*{start_of}*/(start_hour), 'UTC'), 0, row_version FROM ledger_hours
    WHERE start_hour >= {from:DateTime} AND start_hour < {to:DateTime}
)
GROUP BY midnight
HAVING version >= greatest(max(written), 1)
ORDER BY midnight
