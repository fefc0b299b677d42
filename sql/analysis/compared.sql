-- Each endpoint beside its control and the fingerprints that it matched.
WITH
/*{controls}*/,
/*{pools}*/,
/*{fingerprints}*/
SELECT
    measurement, target, host, address, port_number, depth, asn, answer,
    is_validation, is_ipv6, is_bogon, is_https, is_pool, is_in_service, is_unneeded, is_outdated,
    is_fake_address, was_suspended, rejects_good_certificates,
    has_dns, dns_error, dns_failed, is_answer, is_encrypted,
    has_tcp, tcp_error, tcp_failed,
    has_tls, tls_error, tls_failed, has_valid_certificate, names_host, is_comparable_handshake, is_self_signed, is_cut_at_hello,
    has_http, http_error, http_failed, status, is_redirect, is_page, body_length,
    session_lacks_ipv6, ctrl_says_no_such_name, ctrl_has_bogon, is_ctrl_address,
    network_is_stalled,
    feature, trial, is_tunnel, was_bootstrapped, has_own_handshake, is_trickle, has_expired_certificate, is_outside_app_network,
    pool_tried, pool_lost, pool_down, lost_on_layer,
    -- Zero stands for none.
    least(greatest(ceil(handshake_seconds * 1000 - 1e-6), 0), 4e9) AS handshake_time,
    least(greatest(ceil(fetch_seconds * 1000 - 1e-6), 0), 4e9) AS fetch_time,
    -- One name under several suffixes is one party's, as with google.com and google.pl.
    is_hop AND firstSignificantSubdomain(host) != firstSignificantSubdomain(input_host) AS is_off_site,
    multiIf(host_quic_vote > 0 OR peers_used_quic, 'ok', host_quic_vote < 0, 'failing', 'absent') AS ctrl_quic,
    n_resolved > 0 AS ctrl_has_answer,
    has(ctrl_asns, asn) AS is_ctrl_network,
    ctrl_validated OR peers_validated AS others_validated,

    -- The helper follows redirects, so its fetch stands for each host and layer that it has no record of.
    multiIf(NOT is_website OR fetch_vote = 0, 'absent', fetch_vote > 0, 'ok', 'failing') AS ctrl_http,
    multiIf(n_resolved > n_unresolved, 'ok', n_unresolved > 0, 'failing', ctrl_http) AS ctrl_dns,
    toInt32(port_number + 1) AS port_works,
    multiIf(has(host_tcp_ports, port_works), 'ok', has(host_tcp_ports, -port_works) AND ctrl_http != 'ok', 'failing', ctrl_http) AS ctrl_host_tcp,
    multiIf(
        notEmpty(host_tls_ports), if(arrayMax(host_tls_ports) > 0, 'ok', 'failing'),
        is_validation, 'absent',
        ctrl_http
    ) AS ctrl_host_tls,
    multiIf(has(address_tcp_ports, port_works), 'ok', has(address_tcp_ports, -port_works), 'failing', 'absent') AS ctrl_address_tcp,
    multiIf(has(address_tls_ports, port_works), 'ok', has(address_tls_ports, -port_works), 'failing', 'absent') AS ctrl_address_tls,

    ctrl_page.1 AS ctrl_status,
    ctrl_page.1 BETWEEN 200 AND 299 AS ctrl_was_served,
    ctrl_page.6 AS ctrl_page_is_parked,
    ctrl_page.3 AS ctrl_words,
    -- A notice may quote the site's name, so its words make two titles alike only if they are the same.
    arrayMap(word -> xxHash32(word), tokens(input_host)) AS name_words,
    arrayDistinct(arrayFilter(word -> NOT has(name_words, word), arrayConcat(words, ctrl_words))) AS other_words,
    (notEmpty(words) AND words = ctrl_words)
        OR arrayCount(word -> has(words, word) AND has(ctrl_words, word), other_words) * 2 > length(other_words) AS has_ctrl_title,
    -- Of a truncated body only a lower bound is known.
    if(is_truncated, ctrl_page.2 > 0.7 * body_length, least(body_length, ctrl_page.2) >= 0.7 * greatest(body_length, ctrl_page.2)) AS has_ctrl_length,
    ctrl_page.5 AS ctrl_headers,
    cityHash64(server) = ctrl_page.4 AS has_ctrl_software,
    notEmpty(ctrl_headers) AND arrayCount(name -> has(ctrl_headers, name), telling_headers) * 2 >= length(ctrl_headers) AS has_ctrl_marks,
    status >= 400 AND server != '' AND has_ctrl_software AS errs_with_ctrl_software,
    has_ctrl_marks OR errs_with_ctrl_software AS is_ctrl_server,
    is_page AND status = ctrl_status AND (has_ctrl_title OR (has_ctrl_length AND (empty(words) OR empty(ctrl_words)))) AS is_ctrl_page,
    server != '' AND has_ctrl_software AND header_set = ctrl_page.7 AS has_ctrl_headers,
    -- Any page may match the control's length or a header by chance, so only this stronger match outweighs a
    -- fingerprint.
    is_page AND status = ctrl_status
        AND (has_ctrl_title OR (has_ctrl_length AND has_ctrl_software AND (is_ctrl_server OR (has_ctrl_headers AND empty(ctrl_words))))) AS is_surely_ctrl_page,
    has_ctrl_title OR is_ctrl_server OR (has_ctrl_length AND has_ctrl_headers) AS resembles_ctrl,
    -- A CDN sends the same headers for all its customers.
    has_ctrl_title OR (has_ctrl_length AND (has_ctrl_marks OR has_ctrl_headers)) OR (has_ctrl_marks AND NOT is_from_cdn) AS is_ctrl_site,
    has_ctrl_length AND server != '' AND has_ctrl_software AS may_be_translation,
    is_page AND ctrl_was_served AND NOT (has_ctrl_title OR has_ctrl_length OR is_ctrl_server OR is_truncated)
        AND body_length < /*{largest_blockpage}*/
        AND (notEmpty(ctrl_words) OR status != ctrl_status OR NOT has_ctrl_software OR empty(headers)) AS is_unlike_ctrl,
    is_unlike_ctrl OR (
        is_page AND ctrl_was_served AND NOT (resembles_ctrl OR is_truncated) AND body_length < /*{largest_blockpage}*/
        AND (notEmpty(ctrl_words) OR (notEmpty(words) AND NOT has_ctrl_software))
    ) AS is_unlike_but_for_length,
    is_page AND ctrl_was_served AND notEmpty(ctrl_words) AND NOT (has_ctrl_title OR has_ctrl_length OR is_truncated) AS has_other_content,
    is_redirect AND NOT is_https AND location_host != '' AND NOT is_ctrl_server
        AND firstSignificantSubdomain(location_host) != firstSignificantSubdomain(host) AS leaves_in_clear,
    -- A web server dates or signs its replies. A device that injects one often does neither.
    leaves_in_clear AND server = '' AND NOT has(headers, 'date') AS is_bare_redirect,
    is_page AND NOT is_https AND body_length < /*{largest_blockpage}*/ AND empty(telling_headers)
        AND NOT has(words, xxHash32(firstSignificantSubdomain(input_host))) AS is_anonymous_page,
    has_own_control AND fetch_vote != 0 AS reached_helper,
    is_page AND match(if(is_hop, concat(title, ' ', lower(cutQueryString(url))), title), /*{portal_words}*/) AS has_portal_words,
    -- A captive portal also keeps the probe from reaching the test helper.
    is_website AND NOT reached_helper AND (session_met_gateway OR match(location_host, /*{private_hosts}*/)) AS may_be_behind_gateway,
    match(server, /*{cdn_servers}*/) OR hasAny(headers, /*{cdn_headers}*/) AS is_from_cdn,
    is_page AND status >= 202 AND (
        hasAny(headers, /*{challenge_headers}*/)
        OR (is_from_cdn AND status IN (403, 429, 503) AND (NOT is_https OR status != 403 OR match(title, /*{challenge_titles}*/)))
    ) AS is_challenge,

    answer_mark.names AS answer_fingerprints,
    has(answer_mark.countries, country) AS answer_mark_is_local,
    answer_mark.is_national AS answer_mark_is_national,
    answer_mark.is_universal AS answer_mark_is_universal,
    answer_mark.is_benign AS answer_mark_is_benign,
    page_mark.names AS page_fingerprint_names,
    has(page_mark.countries, country) AS page_mark_is_local,
    page_mark.is_national AS page_mark_is_national,
    page_mark.is_universal AS page_mark_is_universal,
    page_mark.is_vague AS page_has_blocking_words,
    page_mark.is_benign AS page_is_false_positive,
    cityHash64(target, if(is_pool, '', host), feature, ech_variant) AS host_or_pool,
    if(is_pool, 0, port_number) AS service_port
FROM /*{source}*/ AS endpoints
LEFT JOIN control_of_host USING (host_key)
LEFT JOIN control_of_address USING (address_key)
LEFT JOIN control_of_input USING (input_key)
LEFT JOIN validated_by_peers USING (address_key)
LEFT JOIN quic_hosts USING (quic_key)
LEFT JOIN pools USING (member_key)
LEFT JOIN sessions USING (session)
LEFT JOIN answer_marks USING (answer)
LEFT JOIN page_marks USING (page_fingerprints)
