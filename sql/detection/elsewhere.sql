-- How some targets fared in every country in some hours, by release. Here a site that is down fails too.
-- A key is a target, a bit for each hour that is wanted, and their day.
WITH wanted AS (
    SELECT key.1 AS target, key.3 + arrayJoin(bitPositionsToArray(key.2)) * 3600 AS hour, cityHash64(target) + hour AS cell
    FROM (SELECT arrayJoin({keys:Array(Tuple(String, UInt32, UInt32))}) AS key)
)
SELECT target, hour, tallies
FROM (
    SELECT cell, groupArray((probe_cc, software_version, ok, blocked)) AS tallies
    FROM (
        SELECT
            target_hash + toUInt32(hour) AS cell, probe_cc, software_version,
            uniqExactIf(observer, outcome = 'ok') AS ok,
            uniqExactIf(observer, outcome != 'ok') AS blocked
        FROM hourly_votes FINAL
        ARRAY JOIN target_hashes AS target_hash, countries AS probe_cc, software_versions AS software_version, observers AS observer, outcomes AS outcome
        WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND cell IN (SELECT cell FROM wanted)
        GROUP BY ALL
    )
    GROUP BY cell
) AS found
JOIN wanted USING cell
