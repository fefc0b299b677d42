-- The precomputed counts of some days. A row older than its day's latest count belongs to a group that no longer exists.
SELECT /*{columns}*/
FROM (
    SELECT *, toDateTime64(day, 3, 'UTC') AS measurement_start_time, target, target AS domain, toUInt64(size) AS n
    FROM target_counts FINAL
    ARRAY JOIN /*{targets}*/ AS target, /*{counts}*/ AS size
    WHERE is_by_network = /*{is_by_network}*/ AND counts_what IN ('both', /*{counts_what}*/) AND toUInt32(day) IN /*{days}*/
        AND (is_counted OR /*{counts_what}*/ = 'judgments')
        AND row_version >= transform(toUInt32(day), /*{days}*/, /*{versions}*/, toUInt64(0))
)
WHERE /*{where}*/
