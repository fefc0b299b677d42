-- Only names leave this statement, so it need not merge. The filter is outside the limit, where it tests each name
-- once; inside, ClickHouse would move it down to test each row.
SELECT target FROM (
    SELECT target, (target IN {known:Array(String)}) + (target != '' AND position(target, {name:String}) > 0) AS fit, count() AS n
    FROM analysis_by_target
    WHERE _partition_id >= toString(toYYYYMM({from:DateTime}))
    GROUP BY target
    ORDER BY fit DESC, n DESC, target
    LIMIT 500
)
WHERE fit > 0
ORDER BY fit DESC, n DESC, target
