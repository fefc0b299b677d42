-- The times at which blocks were in place, for each row of a chart.
SELECT key, groupArray((starts, ends, n)) AS intervals
FROM (
    SELECT
        toString(/*{key}*/) AS key, arrayMap(start -> toUInt32(start), interval_starts) AS starts,
/*{ends}*/ AS ends,
        count() AS n
    FROM blocks
    WHERE kind IN {censorship:Array(String)} AND mark != 'false' AND target != ''
        AND started_at < {to:DateTime} AND (ended_at IS NULL OR ended_at > {from:DateTime}) AND /*{where}*/
    GROUP BY key, starts, ends
)
GROUP BY key
