-- The families (a site in a country) that are worth a scan, with the first and last day of each burst of blocked measurements.
-- A burst is k blocked among n in a row: of a target on a network, of a target in a country, or of a whole family.
-- To sort fast, a measurement is one number: 16 bits for its target, 16 for its network, 31 for its time, 1 if blocked.
SELECT probe_cc, family, max(n_rows) AS measurements, groupUniqArrayArray(days) AS bursts
FROM (
    SELECT
        probe_cc, family, n_rows,
        arraySort(arrayMap(tick -> bitAnd(tick, mask), ticks)) AS ordered,
        arrayFilter((place, tick) -> bitTest(tick, 0), arrayEnumerate(ordered), ordered) AS places,
        arrayFilter(tick -> bitTest(tick, 0), ordered) AS blocked,
        arrayDistinct(arrayConcat(/*{bursts}*/)) AS days
    FROM (
        SELECT
            probe_cc,
            /*{family}*/ AS family,
            count() AS n_rows,
            min(target_bits) != max(target_bits) AS has_several_targets,
            groupArray(target_bits + bitShiftLeft(intHash64(probe_asn) % 65536, 32) + seconds * 2 + (worst = 3)) AS ticks
        FROM (
            SELECT
                probe_cc, target, probe_asn,
                bitShiftLeft(cityHash64(target), 48) AS target_bits,
                toUInt64(toUInt32(measurement_start_time) - {from:UInt32}) AS seconds,
                if(mechanism = 'http.server_refusal', 3, greatest(toInt8(dns_class), toInt8(tcp_class), toInt8(tls_class), toInt8(http_class))) AS worst
            FROM analysis_web_measurement FINAL
            WHERE measurement_start_time >= toDateTime({from:UInt32}) AND measurement_start_time < toDateTime({to:UInt32})
                AND probe_cc IN {countries:Array(String)} AND worst IN (1, 3)
        )
        GROUP BY probe_cc, family
        HAVING countIf(worst = 3) >= {fewest:UInt8}
    )
    ARRAY JOIN arraySlice([0xFFFFFFFFFFFFFFFF, 0xFFFF0000FFFFFFFF, 0x00000000FFFFFFFF], 1, 2 + has_several_targets) AS mask
)
GROUP BY probe_cc, family
HAVING notEmpty(bursts)
ORDER BY probe_cc, family
