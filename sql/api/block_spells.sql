-- The times at which blocks were in place, for each row of a chart. One that has not ended is not taken to last beyond
-- what was measured.
SELECT key, groupArray((starts, ends, n)) AS spells
FROM (
    SELECT
        toString(/*{key}*/) AS key, arrayMap(start -> toUInt32(start), interval_starts) AS starts,
        arrayResize(
            arrayMap(end -> toUInt32(end), interval_ends), length(starts),
            toUInt32(if(status = 'unmeasured', last_blocked_at + 1, last_measured_at + INTERVAL 7 DAY))
        ) AS ends,
        count() AS n
    FROM blocks
    WHERE kind IN {censorship:Array(String)} AND mark != 'false' AND target != ''
        AND started_at < {to:DateTime} AND (ended_at IS NULL OR ended_at > {from:DateTime}) AND /*{where}*/
    GROUP BY key, starts, ends
)
GROUP BY key
