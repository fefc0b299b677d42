-- How some targets fared, by hour and release, in the other countries that measured each most before the day.
-- Here a site that is down fails too.
SELECT target, probe_cc, arraySort(groupArray((start, software_version, ok, slow, failed))) AS hours
FROM (
    SELECT
        target, probe_cc, software_version, toUInt32(hour) AS start, countIf(vote = 'ok') AS ok, countIf(vote = 'slow') AS slow,
        countIf(vote IN ('down', 'refused', 'blocked')) AS failed
    FROM (
/*{votes}*/
    )
    WHERE probe_cc != {probe_cc:String}
    GROUP BY target, probe_cc, software_version, hour
)
GROUP BY target, probe_cc
ORDER BY target, sumIf(ok + slow + failed, start < {day:UInt32}) DESC, min(start), probe_cc
LIMIT {most_countries:UInt8} BY target
