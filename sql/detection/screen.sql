-- The families (a site in a country) that are worth a scan, with the first and last day of each burst of blocked measurements.
-- A burst is k blocked among n in a row: of a target on a network, of a target in a country, or of a whole family.
-- To sort fast, a measurement is one number: 16 bits for its target, 16 for its network, 31 for its time, 1 if blocked.
WITH packed AS (
    SELECT * FROM hourly_votes FINAL WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND shard = {shard:UInt8}
)
SELECT family, max(n_rows) AS measurements, groupUniqArrayArray(days) AS bursts
FROM (
    SELECT
        family, n_rows,
        arraySort(arrayMap(tick -> bitAnd(tick, mask), ticks)) AS ordered,
        arrayFilter((place, tick) -> bitTest(tick, 0), arrayEnumerate(ordered), ordered) AS places,
        arrayFilter(tick -> bitTest(tick, 0), ordered) AS blocked,
        arrayDistinct(arrayConcat(/*{bursts}*/)) AS days
    FROM (
        SELECT
            family,
            count() AS n_rows,
            bitShiftRight(min(place), 16) != bitShiftRight(max(place), 16) AS has_several_targets,
            groupArray(bitShiftLeft(toUInt64(place), 32) + toUInt64(toUInt32(hour) - {from:UInt32} + second) * 2 + (toInt8(outcome) > 1)) AS ticks
        FROM packed ARRAY JOIN families AS family, series AS place, seconds AS second, outcomes AS outcome
        WHERE outcome != 'down' AND family IN (
            SELECT family FROM packed ARRAY JOIN families AS family, outcomes AS outcome
            WHERE toInt8(outcome) > 1 GROUP BY family HAVING count() >= {fewest:UInt8}
        )
        GROUP BY family
    )
    ARRAY JOIN arraySlice([0xFFFFFFFFFFFFFFFF, 0xFFFF0000FFFFFFFF, 0x00000000FFFFFFFF], 1, 2 + has_several_targets) AS mask
)
GROUP BY family
HAVING notEmpty(bursts)
ORDER BY family
