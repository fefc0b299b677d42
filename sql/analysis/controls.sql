-- What each endpoint is compared with. Every key holds the hour, so an hour's control is built from that hour alone.
control AS (
    SELECT
        /*{hour}*/ AS hour,
        cityHash64(measurement_start_time, measurement_id) AS measurement,
        cityHash64(hour, ifNull(input, '')) AS input_key,
        cityHash64(hour, lower(trim(TRAILING '.' FROM hostname))) AS host_key,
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
    FROM obs_web_ctrl FINAL
    WHERE /*{in_hours}*/
),
control_of_host AS (
    SELECT
        host_key,
        uniqExactIf(measurement, is_answer) AS n_resolved,
        countIf(dns_error != '') AS n_unresolved,
        n_resolved = 0 AND countIf(dns_error IN ('dns_name_error', 'dns_nxdomain_error')) > 0 AS ctrl_says_no_such_name,
        max(is_answer AND is_bogon) AS ctrl_has_bogon,
        groupUniqArrayIf(asn, is_answer AND asn > 0) AS ctrl_asns,
        sumMapIf(map(port_number, tcp_vote), is_answer AND tcp_vote != 0) AS host_tcp_votes,
        sumMapIf(map(port_number, tls_vote), is_answer AND tls_vote != 0) AS host_tls_votes,
        sum(quic_vote) AS host_quic_vote
    FROM control GROUP BY host_key
),
control_of_address AS (
    SELECT
        address_key,
        max(is_answer) AS is_ctrl_address,
        max(tls_vote = 1) AS ctrl_validated,
        sumMapIf(map(port_number, tcp_vote), tcp_vote != 0) AS address_tcp_votes,
        sumMapIf(map(port_number, tls_vote), tls_vote != 0) AS address_tls_votes
    FROM control GROUP BY address_key
),
control_of_measurement AS (
    SELECT measurement, max(http_vote) AS own_vote, max(page) AS own_page
    FROM control WHERE http_vote != 0 GROUP BY measurement
),
control_of_input AS (
    SELECT input_key, if(sum(http_vote) > 0, 1, -1) AS hour_vote, argMax(page, (http_vote, page)) AS hour_page
    FROM control WHERE http_vote != 0 GROUP BY input_key
),
-- One observer's word makes an address trusted only in its own measurement.
validated_by_peers AS (
    SELECT
        cityHash64(cityHash64(/*{hour}*/, assumeNotNull(hostname)), assumeNotNull(ip)) AS address_key,
        uniqExact(if(empty(probe_id), session_id, toString(probe_id))) > 1 AS peers_validated
    FROM obs_web FINAL
    WHERE /*{in_hours}*/ AND tls_is_certificate_valid = 1 AND tls_server_name = hostname AND ip != ''
        AND NOT has(tags, 'tunnel')
    GROUP BY address_key
),
-- Helpers seldom try QUIC, so any probe's success shows that the host speaks it.
quic_hosts AS (
    SELECT cityHash64(/*{hour}*/, coalesce(hostname, ip, '')) AS quic_key, toUInt8(1) AS peers_used_quic
    FROM obs_web FINAL
    WHERE /*{in_hours}*/ AND tls_network = 'udp' AND tls_failure IS NULL AND target_failure IS NULL
    GROUP BY quic_key
),
sessions AS (
    WITH
        tcp_success IS NOT NULL AND position(ifNull(ip, ''), ':') > 0 AS tried_ipv6,
        ifNull(http_response_status_code, 0) = 511 OR match(/*{location_host}*/, /*{private_hosts}*/) AS met_gateway,
        -- Some censors keep their blockpage at a private address.
        notEmpty(http_fingerprints) AND (met_gateway OR match(ifNull(hostname, ''), /*{private_hosts}*/)) AS met_known_page
    SELECT
        cityHash64(/*{hour}*/, session_id) AS session,
        countIf(tried_ipv6 AND tcp_success = 0) * 2 > countIf(tried_ipv6) AS session_lacks_ipv6,
        max(met_gateway) AND NOT max(met_known_page) AS session_met_gateway
    FROM obs_web FINAL
    WHERE /*{in_hours}*/ AND (tried_ipv6 OR met_gateway OR met_known_page)
    GROUP BY session
),
-- A censor lets something through.
networks AS (
    SELECT
        cityHash64(/*{hour}*/, probe_cc, probe_asn) AS network,
        uniqExactIf(hostname, http_failure LIKE '%timeout%') >= 4
            AND countIf(http_failure IS NULL AND http_response_status_code NOT BETWEEN 300 AND 399) = 0 AS network_is_stalled
    FROM obs_web FINAL
    WHERE /*{in_hours}*/ AND test_name = 'web_connectivity' AND (http_failure IS NOT NULL OR http_response_status_code > 0)
    GROUP BY network
)
