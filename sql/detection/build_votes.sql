-- The one definition of a vote: blocked if at least as many of the observer's measurements were blocked as worked.
INSERT INTO votes (
    probe_cc, service_id, probe_asn, hour, subject_id, observer, target, input, is_page, has_pages, vote, target_id, page_id,
    /*{detail_names}*/, n_measurements, n_blocked, n_slow, n_refused, content, row_version
)
SELECT
    probe_cc, cityHash64(/*{service}*/) AS service, probe_asn, hour, cityHash64(target, page), observer, target, only_input, page != '',
    is_summary, choice, cityHash64(target), cityHash64(target, only_input), untuple(first), counts.1, counts.2, counts.3, counts.4,
    toUInt32(cityHash64(probe_cc, service, probe_asn, hour, observer, target, page, only_input, choice, first, counts) % 4294967296),
    {version:UInt64}
FROM (
    SELECT
        probe_cc, probe_asn, hour, observer, target, page,
        min(input) != max(input) AS is_summary, if(is_summary, '', min(input)) AS only_input,
        countIf(outcome IN (3, 4)) AS good,
        toInt8(multiIf(
            countIf(outcome = 6) >= greatest(good, 1), 6,
            countIf(outcome = 5) >= greatest(good, 1), 5,
            countIf(outcome = 4) * 2 >= greatest(good, 1), 4,
            good > 0, 3,
            max(outcome)
        )) AS choice,
        -- `argMin` of a tuple is much slower than this.
        arrayFirst(each -> choice >= 5 OR -each.1 < 5, arraySort(groupArray((-outcome, time, measurement_uid, details)))).4 AS first,
        (count(), countIf(vote = 'blocked'), countIf(is_slow), countIf(is_refusal)) AS counts
    FROM (
        SELECT
            *,
            vote = 'ok' AND (
                handshake >= greatest({slow_handshake:UInt32}, {slow_factor:UInt32} * usual_handshake)
                OR fetch >= greatest({slow_fetch:UInt32}, {slow_factor:UInt32} * usual_fetch)
            ) AS is_slow,
            mechanism = 'http.server_refusal' AS is_refusal,
            multiIf(vote = 'blocked', 6, is_refusal, 5, is_slow, 4, vote = 'ok', 3, vote = 'down', 2, 1) AS outcome,
            (/*{detail_values}*/) AS details
        FROM (
            SELECT
                *,
                quantileExactLowIf(0.25)(handshake, vote = 'ok' AND handshake > 0) OVER session AS usual_handshake,
                quantileExactLowIf(0.25)(fetch, vote = 'ok' AND fetch > 0) OVER session AS usual_fetch,
                min(cityHash64(input)) OVER visits != max(cityHash64(input)) OVER visits AS has_pages
            FROM (
                SELECT
                    *, toUInt32(measurement_start_time) AS time, time - time % 3600 AS hour,
                    ifNull(handshake_ms, 0) AS handshake, ifNull(fetch_ms, 0) AS fetch,
                    cityHash64(hour, address) AS host_key, cityHash64(measurement_id) AS measurement_key,
                    measurement_id IN (
/*{dead_ends}*/
                    ) AS is_dead_end
                FROM measurement_votes
                WHERE /*{in_hours}*/ AND /*{may_vote}*/
            ) AS judged
            LEFT JOIN (
                SELECT host_key, max(asn) AS address_asn
                FROM (
                    SELECT cityHash64(toUInt32(toStartOfHour(measurement_start_time)), assumeNotNull(ip)) AS host_key, assumeNotNull(ip_asn) AS asn
                    FROM obs_web WHERE /*{in_hours}*/ AND /*{may_vote}*/ AND ip_asn > 0
                    UNION ALL
                    -- Where retention has dropped the observations, take the AS from the hour's earlier votes.
                    SELECT cityHash64(toUInt32(hour), toString(address)), address_asn FROM votes
                    WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND address_asn > 0 AND hour IN (
                        SELECT start_hour FROM ledger_hours FINAL WHERE start_hour IN {hours:Array(UInt32)} AND is_dropped
                    )
                )
                GROUP BY host_key
            ) AS hosts USING host_key
            LEFT JOIN (/*{fingerprinted}*/) AS fingerprints USING measurement_key
            WINDOW session AS (PARTITION BY observer, hour, probe_asn), visits AS (PARTITION BY observer, hour, probe_asn, target)
        )
    )
    ARRAY JOIN if(has_pages AND input != '', ['', input], ['']) AS page
    GROUP BY probe_cc, probe_asn, hour, observer, target, page
)
-- A flood spills to disk.
SETTINGS join_use_nulls = 0,
    max_bytes_before_external_sort = 300000000, max_bytes_before_external_group_by = 600000000
