-- A digest of the votes on some targets, by country and day, or from a time on by hour.
SELECT target, probe_cc, toUInt32(if(hour < {hourly:DateTime}, toStartOfDay(hour), hour)) AS start, sum(part) AS content_sum
FROM (
    SELECT target, probe_cc, hour, sumDistinct(content) AS part
    FROM votes
    PREWHERE service_id IN (SELECT cityHash64(arrayJoin({services:Array(String)}))) AND hour >= {from:DateTime} AND hour < {to:DateTime}
    WHERE target IN {targets:Array(String)} AND NOT is_page AND
/*{is_current}*/
    GROUP BY target, probe_cc, hour
)
GROUP BY target, probe_cc, start
