-- The controls that each endpoint is compared with. Every key includes a basis. For a measurement with its own control,
-- the basis is that measurement, so that no other upload can affect its verdict. For any other, the basis is its hour,
-- whose results count only if a quorum of networks agree on them.
unfit AS (
/*{unfit}*/
),
control AS (
    SELECT
        /*{hour}*/ AS hour,
        cityHash64(measurement_start_time, measurement_id) AS measurement,
        arrayJoin(if(source = 0, [measurement], [measurement, toUInt64(hour)])) AS basis,
        if(basis = measurement, 1, /*{quorum}*/) AS needed,
        source,
        cityHash64(basis, ifNull(input, '')) AS input_key,
        cityHash64(basis, lower(trim(TRAILING '.' FROM hostname))) AS host_key,
        cityHash64(host_key, ip) AS address_key,
        toUInt16(ifNull(port, 0)) AS port_number,
        ifNull(ip_asn, 0) AS asn,
        ifNull(ip_is_bogon, 0) = 1 AS is_bogon,
        -- Older helpers list CNAMEs among the addresses.
        ifNull(dns_success, 0) = 1 AND (isIPv4String(ip) OR isIPv6String(ip)) AS is_answer,
        ifNull(dns_failure, '') AS dns_error,
        -- Each vote is 1, -1 or 0, so a positive sum is a success rate above one half.
        ifNull(tcp_success * 2 - 1, 0) AS tcp_vote,
        ifNull(tls_success * 2 - 1, 0) AS tls_vote,
        ifNull(quic_success * 2 - 1, 0) AS quic_vote,
        ifNull(http_response_status_code, 0) AS status,
        -- A helper that reports neither a failure nor a status did not try.
        multiIf(http_failure IS NOT NULL OR status >= 500, -1, status > 0, 1, 0) AS http_vote,
        -- Words and names are hashed, since this is copied to every endpoint of the measurement.
        (
            status,
            ifNull(http_response_body_length, 0),
            /*{title_words}*/,
            cityHash64(lower(ifNull(http_response_header_server, ''))),
            /*{telling_headers}*/,
            match(lower(ifNull(http_title, '')), /*{parked_titles}*/),
            /*{header_set}*/
        ) AS page
    FROM obs_web_ctrl AS c FINAL
    LEFT JOIN (
        SELECT measurement_id, cityHash64(probe_cc, probe_asn) AS source FROM measurements FINAL
        WHERE /*{in_hours}*/ AND measurement_id NOT IN unfit
    ) AS fit USING (measurement_id)
    WHERE /*{in_hours}*/
),
-- Each network has one vote. In a list of ports, `p + 1` says that port p works, and its negative that it does not.
control_of_host AS (
    SELECT
        host_key,
        max(own_quorum) AS quorum,
        if(countIf(resolves) >= quorum, countIf(resolves), 0) AS n_resolved,
        if(countIf(fails) >= quorum, countIf(fails), 0) AS n_unresolved,
        n_resolved = 0 AND countIf(lacks_name) >= quorum AS ctrl_says_no_such_name,
        countIf(has_bogon) >= quorum AS ctrl_has_bogon,
        mapKeys(mapFilter((asn, n) -> n >= quorum, sumMap(mapFromArrays(asns, arrayMap(asn -> 1, asns))))) AS ctrl_asns,
        /*{agreed_tcp}*/ AS host_tcp_ports,
        /*{agreed_tls}*/ AS host_tls_ports,
        if(abs(sum(quic)) >= quorum, sum(quic), 0) AS host_quic_vote
    FROM (
        SELECT
            host_key, max(needed) AS own_quorum, max(is_answer) AS resolves, max(dns_error != '') AS fails,
            max(dns_error IN ('dns_name_error', 'dns_nxdomain_error')) AS lacks_name, max(is_answer AND is_bogon) AS has_bogon,
            groupUniqArrayIf(asn, is_answer AND asn > 0) AS asns, sign(sum(quic_vote)) AS quic,
            sumMapIf(map(port_number, tcp_vote), is_answer AND tcp_vote != 0) AS tcp_votes,
            sumMapIf(map(port_number, tls_vote), is_answer AND tls_vote != 0) AS tls_votes
        FROM control GROUP BY host_key, source
    )
    GROUP BY host_key
),
control_of_address AS (
    SELECT
        address_key,
        max(own_quorum) AS quorum,
        countIf(was_answer) >= quorum AS is_ctrl_address,
        countIf(validated) >= quorum AS ctrl_validated,
        /*{agreed_tcp}*/ AS address_tcp_ports,
        /*{agreed_tls}*/ AS address_tls_ports
    FROM (
        SELECT
            address_key, max(needed) AS own_quorum, max(is_answer) AS was_answer, max(tls_vote = 1) AS validated,
            sumMapIf(map(port_number, tcp_vote), tcp_vote != 0) AS tcp_votes,
            sumMapIf(map(port_number, tls_vote), tls_vote != 0) AS tls_votes
        FROM control GROUP BY address_key, source
    )
    GROUP BY address_key
),
-- The page is the one whose status and title most networks got, at its median length.
control_of_input AS (
    SELECT
        input_key,
        max(own_quorum) AS quorum,
        uniqExactArrayIf(sources, http_vote > 0) AS n_fetched,
        uniqExactArrayIf(sources, http_vote < 0) AS n_unfetched,
        multiIf(n_fetched >= quorum AND n_fetched > n_unfetched, 1, n_unfetched >= quorum, -1, 0) AS fetch_vote,
        argMaxIf(median_page, (length(sources), http_vote, median_page), length(sources) >= own_quorum) AS ctrl_page
    FROM (
        SELECT
            input_key, http_vote, max(needed) AS own_quorum, groupArray(source) AS sources,
            arraySort(groupArray(own_page))[intDiv(count(), 2) + 1] AS median_page
        FROM (
            SELECT input_key, http_vote, source, needed, status, page.3 AS words, max(page) AS own_page
            FROM control WHERE http_vote != 0 GROUP BY input_key, http_vote, source, needed, status, words
        )
        GROUP BY input_key, http_vote, status, words
    )
    GROUP BY input_key
),
validated_by_peers AS (
    SELECT
        cityHash64(cityHash64(toUInt64(/*{hour}*/), assumeNotNull(hostname)), assumeNotNull(ip)) AS address_key,
        uniqExact(probe_cc, probe_asn) >= /*{quorum}*/ AS peers_validated
    FROM obs_web FINAL
    WHERE /*{in_hours}*/ AND tls_is_certificate_valid = 1 AND tls_server_name = hostname AND ip != ''
        AND NOT has(tags, 'tunnel') AND measurement_id NOT IN unfit
    GROUP BY address_key
),
-- Helpers seldom try QUIC, so the success of other probes shows that the host speaks it.
quic_hosts AS (
    SELECT
        cityHash64(toUInt64(/*{hour}*/), coalesce(hostname, ip, '')) AS quic_key,
        uniqExact(probe_cc, probe_asn) >= /*{quorum}*/ AS peers_used_quic
    FROM obs_web FINAL
    WHERE /*{in_hours}*/ AND tls_network = 'udp' AND tls_failure IS NULL AND target_failure IS NULL AND measurement_id NOT IN unfit
    GROUP BY quic_key
),
-- Anybody can claim a session's id, so here too a measurement with its own control is judged alone.
sessions AS (
    WITH
        cityHash64(measurement_start_time, measurement_id) AS alone,
        tcp_success IS NOT NULL AND position(ifNull(ip, ''), ':') > 0 AS tried_ipv6,
        ifNull(http_response_status_code, 0) = 511 OR match(/*{location_host}*/, /*{private_hosts}*/) AS met_gateway,
        -- Some censors keep their blockpage at a private address.
        notEmpty(http_fingerprints) AND (met_gateway OR match(ifNull(hostname, ''), /*{private_hosts}*/)) AS met_known_page,
        test_name = 'web_connectivity' AND (http_failure IS NOT NULL OR http_response_status_code > 0) AS asked_for_page
    SELECT
        arrayJoin(if(measurement_id IN unfit, [alone], [alone, cityHash64(/*{hour}*/, session_id)])) AS session,
        countIf(tried_ipv6 AND tcp_success = 0) * 2 > countIf(tried_ipv6) AS session_lacks_ipv6,
        max(met_gateway) AND NOT max(met_known_page) AS session_met_gateway,
        -- A censor lets some sites through, so a network on which every page times out is stalled.
        uniqExactIf(hostname, asked_for_page AND http_failure LIKE '%timeout%') >= 4
            AND countIf(asked_for_page AND http_failure IS NULL AND http_response_status_code NOT BETWEEN 300 AND 399) = 0 AS network_is_stalled
    FROM obs_web FINAL
    WHERE /*{in_hours}*/ AND (tried_ipv6 OR met_gateway OR met_known_page OR asked_for_page)
    GROUP BY session
)
