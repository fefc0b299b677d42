-- The judgments and the blocks of a country and a period, side by side under one key.
SELECT
    key, maxIf(network, measured > 0) AS name, sum(measured) AS n_measurements, sum(confirmed) AS n_confirmed, sum(accused) AS n_accused,
    sum(down) AS n_down, sum(ok) AS n_ok, toUInt64(n_measurements - n_accused - n_down - n_ok) AS n_inconclusive,
    uniqExactIf(site, measured > 0) AS n_sites, uniqExactIf(site, accused > 0) AS n_sites_accused,
    sum(set_aside) AS n_set_aside, n_sites_accused AS n_sites_accused_in_use,
    sum(blocks) AS n_blocks, sum(ongoing) AS n_ongoing, sum(unmeasured) AS n_unmeasured,
    uniqExactIf(site, shown > 0) AS n_sites_blocked,
    toUInt64(uniqExactIf(site, shown + slowed > 0) - n_sites_blocked) AS n_sites_slowed,
    toUInt64(uniqExactIf(site, blocks > 0) - n_sites_blocked - n_sites_slowed) AS n_sites_inferred,
    uniqExactArray(blocking_asns) AS n_networks_blocked, arraySort(groupUniqArrayArray(arrayConcat(accusing_asns, blocking_asns))) AS asns,
    if(has(groupUniqArrayArray(pages), ''), [], arraySort(groupUniqArrayArray(pages))) AS inputs,
    arraySort(groupUniqArrayArray(methods)) AS mechanisms,
    minOrNullIf(started, blocks > 0) AS started_at, maxOrNullIf(ended, blocks > 0) AS last_end,
    maxOrNullIf(seen, blocks > 0) AS last_blocked_at
FROM (
    SELECT *, /*{site}*/ AS site
    FROM (
        SELECT
            toString(judged.target) AS target, part, toString(network_name) AS network, sumIf(n, is_counted) AS measured,
            sumIf(n, verdict = 'blocked') AS confirmed, sumIf(n, verdict IN {interference:Array(String)}) AS accused,
            sumIf(n, verdict = 'down') AS down, sumIf(n, verdict = 'ok') AS ok,
            sumIf(n, NOT is_counted) AS set_aside,
            0 AS blocks, 0 AS ongoing, 0 AS unmeasured, 0 AS shown, 0 AS slowed, emptyArrayUInt32() AS blocking_asns,
            groupUniqArrayIf(probe_asn, verdict IN {interference:Array(String)}) AS accusing_asns, emptyArrayString() AS pages, emptyArrayString() AS methods,
            toDateTime(0, 'UTC') AS started, started AS ended, started AS seen
        FROM (
            SELECT target, probe_asn, /*{part}*/ AS part, /*{network}*/ AS network_name, is_counted, n,
                if(is_counted, toString(judgments.verdict), '') AS verdict
            FROM (
/*{judgments}*/
            ) AS judgments
        ) AS judged
        GROUP BY judged.target, part, network_name
        UNION ALL
        SELECT
            target, /*{part}*/ AS part, '', 0, 0, 0, 0, 0, 0, count(), countIf(status = 'ongoing'), countIf(status = 'unmeasured'),
            countIf(NOT is_inferred AND failure != 'slow'), countIf(NOT is_inferred AND failure = 'slow'),
            groupUniqArrayIf(probe_asn, NOT is_inferred), emptyArrayUInt32(), groupUniqArray(input), groupUniqArrayIf(toString(mechanism), mechanism != ''),
            min(started_at), max(ifNull(ended_at, toDateTime(0, 'UTC'))), max(last_blocked_at)
        FROM (
            SELECT *,
/*{is_inferred}*/ AS is_inferred
            FROM blocks
            WHERE /*{in_period}*/ AND target != '' AND mark != 'false' AND /*{where}*/
        )
        GROUP BY target, part
    )
)
ARRAY JOIN /*{keys}*/ AS key
GROUP BY key
HAVING n_accused + n_blocks > 0 OR ({all:Bool} AND n_measurements > 0)
ORDER BY n_sites_blocked DESC, n_accused DESC, n_measurements DESC, key
LIMIT {limit:UInt32} OFFSET {offset:UInt32}
