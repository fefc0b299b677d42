-- The one definition of a vote: blocked if at least as many of the observer's measurements were blocked as worked.
INSERT INTO votes (
    probe_cc, service_id, probe_asn, hour, subject_id, observer, target, input, is_page, vote, target_id, page_id,
    second, layer, mechanism, resolver_asn, address, took_ms, observer_kind, software_version, device, rules_id,
    fingerprints_id, witness, is_cut_off, n_measurements, n_blocked, n_slow, n_refused, cast_from, content, row_version
)
SELECT
    probe_cc, cityHash64(/*{service}*/), probe_asn, hour, cityHash64(target, page), observer, target, only_input, page != '',
    choice, cityHash64(target), cityHash64(target, only_input), untuple(first), cut_off, counts.1, counts.2, counts.3, counts.4, cast_from,
    toUInt32(cityHash64(probe_cc, probe_asn, hour, observer, target, page, only_input, choice, first, cut_off, counts) % 4294967296),
    {version:UInt64}
FROM (
    SELECT
        probe_cc, probe_asn, hour, observer, target, page,
        if(min(input) = max(input), min(input), '') AS only_input,
        countIf(finding IN (3, 4)) AS good,
        toInt8(multiIf(
            countIf(finding = 6) >= greatest(good, 1), 6,
            countIf(finding = 5) >= greatest(good, 1), 5,
            countIf(finding = 4) * 2 >= greatest(good, 1), 4,
            good > 0, 3,
            max(finding)
        )) AS choice,
        -- `argMin` of a tuple would take as long as all the rest.
        arrayFirst(each -> choice >= 5 OR -each.1 < 5, arraySort(groupArray((-finding, time, measurement_uid, details)))).4 AS first,
        max(is_cut_off) AS cut_off, toUInt32(sum(row_digest) % 4294967296) AS cast_from,
        (count(), countIf(vote = 'blocked'), countIf(is_slow), countIf(is_refusal)) AS counts
    FROM (
        SELECT
            *,
            vote = 'ok' AND (
                handshake >= greatest({slow_handshake:UInt32}, {slow_factor:UInt32} * usual_handshake)
                OR fetch >= greatest({slow_fetch:UInt32}, {slow_factor:UInt32} * usual_fetch)
            ) AS is_slow,
            mechanism = 'http.server_refusal' AS is_refusal,
            multiIf(is_excluded, 0, vote = 'blocked', 6, is_refusal, 5, is_slow, 4, vote = 'ok', 3, vote = 'down', 2, 1) AS finding,
            (
                toUInt16(time % 3600), layer, if(is_slow, 'throttle', toString(mechanism)), resolver_asn, address, handshake + fetch,
                observer_kind, toString(software_version),
                toUInt32(cityHash64(probe_asn, resolver_asn, software_name, software_version, network_type) % 4294967296),
                toUInt32(cityHash64(rule_set, analysis_rules_version) % 4294967296),
                toUInt32(cityHash64(fingerprints_snapshot) % 4294967296), measurement_uid
            ) AS details
        FROM (
            SELECT
                *,
                quantileExactLowIf(0.25)(handshake, vote = 'ok' AND handshake > 0) OVER session AS usual_handshake,
                quantileExactLowIf(0.25)(fetch, vote = 'ok' AND fetch > 0) OVER session AS usual_fetch,
                uniqExact(cityHash64(target)) OVER session >= {cut_off_targets:UInt8} AND countIf(vote = 'ok') OVER session = 0 AS is_cut_off,
                min(cityHash64(input)) OVER visits != max(cityHash64(input)) OVER visits AS has_pages
            FROM (
                SELECT
                    * EXCEPT (measurement_start_time, measurement_id, test_name, test_version, failure, handshake_ms, fetch_ms),
                    toUInt32(measurement_start_time) AS time, time - time % 3600 AS hour,
                    ifNull(handshake_ms, 0) AS handshake, ifNull(fetch_ms, 0) AS fetch,
                    /*{excluded}*/ AS is_excluded
                FROM measurement_votes
                WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
                    AND toDate(measurement_start_time) IN (SELECT toDate(toDateTime(arrayJoin({hours:Array(UInt32)}))))
                    AND hour IN {hours:Array(UInt32)} AND /*{of_countries}*/
            )
            WINDOW session AS (PARTITION BY observer, hour, probe_asn), visits AS (PARTITION BY observer, hour, probe_asn, target)
        )
    )
    ARRAY JOIN if(has_pages AND input != '', ['', input], ['']) AS page
    GROUP BY probe_cc, probe_asn, hour, observer, target, page
)
-- Conditions on the sort key are safe to apply before FINAL.
SETTINGS optimize_move_to_prewhere_if_final = 1, max_partitions_per_insert_block = 0
