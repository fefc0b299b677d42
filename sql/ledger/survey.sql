-- A digest of all that detection reads of tier 2 in each hour, and of each country's rows in `measurement_votes`.
SELECT hour, hex(sum(part)) AS digest, CAST(groupArrayIf((toString(probe_cc), voting), voting != 0), 'Map(String, UInt32)') AS by_country
FROM (
    SELECT
        toUnixTimestamp(toStartOfHour(measurement_start_time)) AS hour, probe_cc, sum(row_digest) AS part,
        sumIf(row_digest, probe_asn != 0 AND probe_cc NOT IN ('', 'ZZ') AND target != '') % 4294967296 AS voting
    FROM analysis_web_measurement FINAL
    -- Before FINAL, these are safe: the times are in the sort key, and the rows left out are all outranked.
    PREWHERE (row_version >= {rewritten_under:UInt64} OR row_version = 0 OR is_deleted)
        AND measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
        AND (empty({hours:Array(UInt32)}) OR has({hours:Array(UInt32)}, hour))
    GROUP BY hour, probe_cc
    -- Always true. Some servers before 26.5 drop columns that FINAL needs if only PREWHERE names them.
    HAVING max(row_version) >= max(is_deleted)
)
GROUP BY hour
