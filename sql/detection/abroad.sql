-- How some targets fared in the other countries, by hour and release. Here a site that is down fails too.
-- The hours are given for the countries that measured each most before the day. The digest is of all.
SELECT
    target, probe_cc, content_sum,
    if(row_number() OVER (PARTITION BY target ORDER BY earlier DESC, probe_cc) <= {most_countries:UInt8}, arraySort(all_hours), []) AS hours
FROM (
    SELECT
        target, probe_cc, sum(part) AS content_sum, sumIf(ok + slow + failed, start < {day:UInt32}) AS earlier,
        groupArray((start, software_version, ok, slow, failed)) AS all_hours
    FROM (
        SELECT
            target, probe_cc, software_version, toUInt32(hour) AS start, countIf(vote = 'ok') AS ok, countIf(vote = 'slow') AS slow,
            countIf(vote IN ('down', 'refused', 'blocked')) AS failed, sum(content) AS part
        FROM votes FINAL
        PREWHERE service_id IN (SELECT cityHash64(arrayJoin({services:Array(String)}))) AND probe_cc != {probe_cc:String}
            AND hour >= {from:DateTime} AND hour < {to:DateTime}
        WHERE target IN {targets:Array(String)} AND NOT is_page
        GROUP BY target, probe_cc, software_version, hour
    )
    GROUP BY target, probe_cc
)
ORDER BY target, probe_cc
