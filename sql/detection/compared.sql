-- A digest of the votes on some targets by day, or from a time on by hour: of each country that asks, and of the rest.
SELECT target, if(concat(probe_cc, target) IN {asked:Array(String)}, toString(probe_cc), '') AS country, start, sum(part) AS content_sum
FROM (
    SELECT target, probe_cc, toUInt32(if(hour < {hourly:DateTime}, toStartOfDay(hour), hour)) AS start, sum(content) AS part
    FROM (
/*{votes}*/
    )
    GROUP BY target, probe_cc, start
)
GROUP BY target, country, start
