-- The votes of all countries on some targets, by hour and release. The list of services is for the index.
SELECT target, arraySort(groupArray((start, code, release, choice, method, n_votes))) AS rows
FROM (
    SELECT
        target, toUInt32(hour) AS start, toString(probe_cc) AS code, toString(software_version) AS release, toInt8(vote) AS choice,
        if(vote = 'blocked', if(mechanism = '', toString(layer), toString(mechanism)), '') AS method, count() AS n_votes
    FROM votes FINAL
    PREWHERE service_id IN (SELECT cityHash64(arrayJoin({services:Array(String)}))) AND hour >= {from:DateTime} AND hour < {to:DateTime}
    WHERE target IN {targets:Array(String)} AND NOT is_page AND vote >= 'down'
    GROUP BY target, start, code, release, choice, method
)
GROUP BY target
