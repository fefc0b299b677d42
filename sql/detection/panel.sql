-- How other targets fared on some networks on some days. A hash picks the same few for an hour, whatever is asked.
WITH wanted AS (
    SELECT key.1 AS probe_cc, key.2 AS probe_asn, key.3 AS day FROM (SELECT arrayJoin({keys:Array(Tuple(String, UInt32, UInt32))}) AS key)
)
SELECT probe_cc, probe_asn, hour, groupArray(bitShiftRight(target, 12)) AS targets, groupArray(family) AS families, groupArray(ok) AS oks, groupArray(blocked) AS blocks
FROM (
    SELECT probe_cc, probe_asn, hour, target, family, countIf(ballot % 2 = 1) AS ok, count() - ok AS blocked
    FROM (
        SELECT DISTINCT probe_cc, probe_asn, hour, target, toUInt32(bitShiftRight(mark, 32)) AS family, toUInt32(mark) AS ballot
        FROM (
            SELECT
                probe_cc, probe_asn, start AS hour,
                groupArray(target_hash) AS hashes,
                arraySlice(arrayCompact(arraySort(hashes)), 1, {size:UInt16})[-1] AS last_hash,
                arrayFilter(each -> each <= last_hash, hashes) AS picked,
                arrayFilter((each, hash) -> hash <= last_hash, groupArray(own_family * 0x100000000 + observer * 2 + (outcome = 'ok')), hashes) AS marks
            FROM (
                SELECT *, toUInt32(hour) AS start, toUInt32(toStartOfDay(hour)) AS day FROM hourly_votes FINAL
                WHERE (toDate(hour), shard) IN (SELECT toDate(toDateTime(day)), toUInt8(cityHash64(probe_cc) % /*{shards}*/) FROM wanted)
            )
            ARRAY JOIN countries AS probe_cc, probe_asns AS probe_asn, families AS own_family, target_hashes AS target_hash, observers AS observer, outcomes AS outcome
            WHERE probe_asn + day IN (SELECT probe_asn + day FROM wanted) AND outcome != 'down' AND outcome != 'refusal'
            GROUP BY probe_cc, probe_asn, start
        )
        ARRAY JOIN picked AS target, marks AS mark
    )
    GROUP BY probe_cc, probe_asn, hour, target, family
)
WHERE (probe_cc, probe_asn, toUInt32(intDiv(hour, 86400) * 86400)) IN wanted
GROUP BY ALL
