-- The services whose votes of a day contradict its checkpoint often enough to be read. A vote is a surprise if it fails
-- where no block is open, or works where one is. What passes stays passed as the day's later hours come.
-- A row is a network, or with AS 0 a country, and a tick is a vote's time, doubled, plus one for a surprise.
WITH
    checkpoint AS (/*{checkpoint}*/),
    reach AS (
        SELECT cityHash64(probe_cc, probe_asn, if(input = '', cityHash64(target), cityHash64(target, input))) + resolver * 8 + outcome
        FROM checkpoint
        ARRAY JOIN if(empty(resolvers), [0], arrayMap(asn -> toUInt64(asn) + 1, resolvers)) AS resolver
        ARRAY JOIN [3, 3 + indexOf(['slow', 'refused', 'blocked'], toString(failure))] AS outcome
        WHERE end_detected_at IS NULL
    ),
    marked AS (
        SELECT
            probe_cc, service_id, probe_asn, hour, second,
            cityHash64(probe_cc, probe_asn, target_id) + toInt8(vote) AS place,
            place IN reach OR place + (resolver_asn + 1) * 8 IN reach OR cityHash64(probe_cc, probe_asn, page_id) + toInt8(vote) IN reach AS is_reached,
            (vote = 'ok') = is_reached AS is_surprise,
            cityHash64(probe_cc, page_id, is_reached) AS subject
        FROM votes FINAL
        PREWHERE probe_cc IN {countries:Array(String)} AND hour >= {from:DateTime} AND hour < {day:UInt32} + 86400
        WHERE toInt8(vote) >= 3
    ),
    series AS (
        SELECT
            probe_cc, service_id, is_reached, scope,
            arraySort(groupArray((toUInt64(hour) + second) * 2 + is_surprise)) AS ticks
        FROM marked ARRAY JOIN [probe_asn, 0] AS scope
        WHERE subject IN (SELECT subject FROM marked WHERE is_surprise AND hour >= {day:UInt32} - {retest:UInt32})
        GROUP BY probe_cc, service_id, is_reached, scope
        HAVING max(is_surprise)
    )
SELECT
    probe_cc, scope AS probe_asn, arrayDistinct(arrayConcat(bursts, arrayMap(each -> each.2, arrayFilter(each -> each.1 % 2 = 1, repeated)))) AS service_ids,
    intDiv(arrayFirst(each -> each.1 % 2 = 1, repeated).1, 2) AS first_repeat,
    arrayMap(each -> intDiv(each.1, 2), arrayFilter(each -> each.1 % 2 = 0 AND first_repeat > 0 AND each.1 >= first_repeat * 2, retested)) AS lapses
FROM (
    SELECT
        probe_cc, scope,
        groupArrayIf(toString(service_id), is_burst) AS bursts,
        arraySort(groupArrayArray(retests)) AS retested,
        arrayCumSumNonNegative(arrayMap(each -> if(each.1 % 2 = 1, {surprise:Int32}, -{lapse:Int32}), retested)) AS sums,
        arrayFlatten(arrayFilter(
            (run, peaks) -> arrayMax(peaks) >= {onset:Int32} AND run[-1].1 >= {day:UInt32} * 2,
            arraySplit((each, total) -> total = 0, retested, sums), arraySplit(total -> total = 0, sums)
        )) AS repeated
    FROM (
        SELECT
            probe_cc, scope, service_id,
            arrayMax(arrayMap(
                (total, tick) -> if(tick % 2 = 1 AND tick >= {day:UInt32} * 2, total, 0),
                arrayCumSumNonNegative(arrayMap(tick -> if(tick % 2 = 1, {surprise:Int32}, -1), ticks)), ticks
            )) >= if(
                (probe_cc, service_id) IN (SELECT probe_cc, cityHash64(service) FROM checkpoint WHERE end_detected_at >= {recent:DateTime}),
                1, if(is_reached, {end:Int32}, {onset:Int32})
            ) AS is_burst,
            arrayFilter(
                (tick, before) -> NOT is_reached AND before % 2 = 1 AND tick - before BETWEEN {apart:UInt32} * 2 AND {retest:UInt32} * 2
                    AND tick >= ({day:UInt32} - {retest:UInt32}) * 2,
                ticks, arrayPushFront(arrayPopBack(ticks), 0)
            ) AS again,
            arrayZip(again, arrayWithConstant(length(again), toString(service_id))) AS retests
        FROM series
    )
    GROUP BY probe_cc, scope
)
WHERE notEmpty(service_ids)
UNION ALL
-- Recent events are followed whatever they do.
SELECT probe_cc, 0, groupUniqArray(toString(cityHash64(service))), 0, []
FROM checkpoint
WHERE kind != 'standing' AND greatest(last_detected_at, ifNull(end_detected_at, last_detected_at)) >= {recent:DateTime}
GROUP BY probe_cc
