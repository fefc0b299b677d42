-- How some targets fared in the other countries, by hour and release. Here a site that is down fails too.
SELECT
    target, probe_cc, software_version, toUInt32(hour) AS start, countIf(vote = 'ok') AS ok, countIf(vote = 'slow') AS slow,
    countIf(vote IN ('down', 'refused', 'blocked')) AS failed, sum(content) AS content_sum
FROM votes FINAL
PREWHERE service_id IN (SELECT cityHash64(arrayJoin({services:Array(String)}))) AND probe_cc != {probe_cc:String}
    AND hour >= {from:DateTime} AND hour < {to:DateTime}
WHERE target IN {targets:Array(String)} AND NOT is_page
GROUP BY target, probe_cc, software_version, hour
ORDER BY start, target, probe_cc, software_version
