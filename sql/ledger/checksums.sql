-- A digest of all that detection reads of tier 2 in each hour.
SELECT toUnixTimestamp(toStartOfHour(measurement_start_time)) AS hour, hex(sum(row_digest)) AS digest
FROM analysis_web_measurement FINAL
-- Before FINAL, these are safe: the times are in the sort key, and the rows left out are all outranked.
PREWHERE (row_version >= {rewritten_under:UInt64} OR row_version = 0 OR is_deleted)
    AND measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
    AND (empty({hours:Array(UInt32)}) OR hour IN {hours:Array(UInt32)})
GROUP BY hour
-- Always true. Some servers before 26.5 drop columns that FINAL needs if only PREWHERE names them.
HAVING max(row_version) >= max(is_deleted)
