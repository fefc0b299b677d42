-- Tier 1's rows for these hours, without nulls. Long keys are hashed, since every later step joins or sorts by them.
SELECT
    /*{names}*/,
    measurement_id IN (SELECT measurement_id FROM obs_web_ctrl FINAL WHERE /*{in_hours}*/) AS has_own_control,
    if(has_own_control, measurement, toUInt64(hour)) AS basis,
    if(has_own_control, measurement, cityHash64(hour, session_id)) AS session,
    has(/*{website_tests}*/, test_name) AS is_website,
    cityHash64(basis, ifNull(input, '')) AS input_key,
    extract(ifNull(input, ''), '^(?:[\\w+]+://)?(?:[^/@]*@)?(\\[[^\\]]*|[^/:?#\\s]*)') AS input_authority,
    lower(replaceRegexpAll(input_authority, '^\\[|[.]$', '')) AS input_host,
    if(given_host = '' AND is_website, input_host, given_host) AS host,
    cityHash64(basis, host) AS host_key,
    cityHash64(host_key, address) AS address_key,
    ifNull(redirect_depth, 0) AS depth,
    is_website AND (depth > 0 OR (host != input_host AND NOT match(input_host, '[^[:ascii:]]|%'))) AS is_hop,
    has(tags, 'fetch_body=false') AS is_validation,
    position(address, ':') > 0 AS is_ipv6,
    -- NAT64 maps the public internet into a reserved range.
    ifNull(ip_is_bogon, 0) = 1 AND NOT startsWith(address, '64:ff9b:') AS is_bogon,
    match(address, /*{fake_addresses}*/) AS is_fake_address,
    if(ifNull(ip_asn, 0) > 0, assumeNotNull(ip_asn), ifNull(dns_answer_asn, 0)) AS asn,

    arrayMap(part -> toUInt16OrZero(part), splitByChar('.', toString(test_version))) AS test_version_parts,
    has(/*{tunnel_protocols}*/, protocol) AS is_tunnel,
    has(tags, 'bootstrapped') AS was_bootstrapped,
    is_tunnel OR (app_endpoint > 0 AND hour >= /*{app_from}*/ AND hour < /*{app_until}*/) AS is_in_service,
    app_endpoint > 0 AND NOT is_in_service AS is_unneeded,
    /*{app_is_outdated}*/ AS is_outdated,
    is_website AND test_runtime >= /*{suspended_seconds}*/ AS was_suspended,
    /*{rejects_good_certificates}*/ AS rejects_good_certificates,
    asn > 0 AND /*{app_asn}*/ > 0 AND asn != /*{app_asn}*/ AS is_outside_app_network,

    -- What a censor can block while the host stays open has a target of its own. A trial is a test of one such feature,
    -- and its rows without the feature are its baseline.
    multiIf(
        ifNull(tls_network, '') = 'udp' OR ifNull(http_network, '') = 'udp', 'quic',
        ifNull(tls_echconfig, '') != '', 'ech',
        ifNull(target_id, '') IN ('sni_blocking/target', 'tlsmiddlebox/target'), 'sni',
        ''
    ) AS feature,
    multiIf(test_name = 'echcheck', 'ech', test_name IN ('sni_blocking', 'tlsmiddlebox'), 'sni', feature) AS trial,
    cityHash64(ifNull(tls_outer_server_name, ''), ifNull(tls_echconfig, '')) AS ech_variant,
    cityHash64(basis, if(given_host = '', address, given_host)) AS quic_key,
    multiIf(input_host != '', input_host, host != '', host, address) AS subject,
    multiIf(
        app_endpoint > 0, /*{app_target}*/,
        has(/*{app_tests}*/, test_name) AND NOT is_tunnel, concat(test_name, '/other'),
        trial != '', concat(trial, '/', subject),
        position(ifNull(target_id, ''), '/') > 0, assumeNotNull(target_id),
        subject
    ) AS target,

    -- Before 0.5, all that a redirect leaves is a request. Its failure may still tell the layer.
    ifNull(http_failure, '') AS http_error,
    if(is_hop AND address = '', http_error, '') AS hop_error,
    match(hop_error, '^(android_)?dns_') AS hop_failed_dns,
    hop_error IN ('connection_refused', 'host_unreachable') AS hop_failed_tcp,
    startsWith(hop_error, 'ssl_') AS hop_failed_tls,

    dns_query_type IS NOT NULL OR dns_answer IS NOT NULL OR dns_failure IS NOT NULL AS has_lookup,
    ifNull(dns_engine, '') IN ('', 'system', 'getaddrinfo', 'golang_net_resolver', 'go') AS is_system,
    has_lookup AND ifNull(dns_engine, '') IN ('doh', 'dot', 'doq', 'doh3') AS is_encrypted,
    (has_lookup AND is_system) OR hop_failed_dns AS has_dns,
    if(hop_failed_dns, hop_error, ifNull(dns_failure, '')) AS dns_error,
    has_dns AND dns_error != '' AS dns_failed,
    if(has_dns, lower(trim(TRAILING '.' FROM ifNull(dns_answer, ''))), '') AS answer,
    answer != '' AND address != '' AND ifNull(dns_answer_type, '') != 'CNAME' AS is_answer,

    tcp_success IS NOT NULL OR tcp_failure IS NOT NULL OR hop_failed_tcp AS has_tcp,
    if(hop_failed_tcp, hop_error, ifNull(tcp_failure, '')) AS tcp_error,
    tcp_error != '' OR ifNull(tcp_success, 1) = 0 AS tcp_failed,

    -- A protocol with a handshake of its own, such as obfs4, stands in the place of TLS.
    protocol != '' AND (protocol != 'dir_port' OR NOT has_tcp) AND url = '' AND NOT tcp_failed AS has_own_handshake,
    tls_server_name IS NOT NULL OR tls_failure IS NOT NULL OR tls_is_certificate_valid IS NOT NULL
        OR hop_failed_tls OR has_own_handshake AS has_tls,
    ifNull(tls_is_certificate_valid, 0) = 1 AS has_valid_certificate,
    multiIf(
        has_valid_certificate, '',
        hop_failed_tls, hop_error,
        tls_failure IS NOT NULL, assumeNotNull(tls_failure),
        has_own_handshake, ifNull(target_failure, ''),
        ifNull(tls_is_certificate_valid, 1) = 0, 'ssl_invalid_certificate',
        ''
    ) AS tls_error,
    tls_error != '' AS tls_failed,
    -- The control's handshakes are over TCP and name the host, so they say nothing of others.
    ifNull(tls_server_name, '') = '' OR lower(ifNull(tls_server_name, '')) = host AS names_host,
    names_host AND ifNull(tls_network, '') != 'udp' AND NOT has_own_handshake AS is_comparable_handshake,
    ifNull(tls_end_entity_certificate_subject = tls_end_entity_certificate_issuer, 0) AS is_self_signed,
    ifNull(tls_handshake_read_bytes, 0) = 0 AND named_host != '' AS is_cut_at_hello,
    ifNull(tls_handshake_read_time, 0) >= /*{trickle_seconds}*/ AS is_trickle,
    tls_error = 'ssl_invalid_certificate' AND NOT is_self_signed AND has(tls_end_entity_certificate_san_list, host)
        AND ifNull(tls_end_entity_certificate_not_valid_after < measurement_start_time, 0) AS has_expired_certificate,
    if(has_tls AND NOT tls_failed, coalesce(tls_handshake_time, tls_t - tcp_t, 0), 0) AS handshake_seconds,

    http_error != '' AS http_failed,
    -- A browser tells only whether the page loaded, and the first Telegram test only the headers that came.
    NOT http_failed AND (test_name = 'browser_web' OR (test_name = 'telegram' AND notEmpty(http_response_header_names))) AS has_loaded,
    toUInt16(ifNull(http_response_status_code, if(has_loaded, 200, 0))) AS status,
    status > 0 OR http_failed AS has_http,
    status BETWEEN 300 AND 399 AND ifNull(http_response_header_location, '') != '' AND is_website AS is_redirect,
    is_website AND status > 0 AND NOT http_failed AND NOT is_redirect AS is_page,
    /*{location_host}*/ AS location_host,
    if(status > 0 AND NOT http_failed AND NOT is_redirect, coalesce(http_runtime, http_fetch_time, 0), 0) AS fetch_seconds,
    ifNull(http_response_body_length, 0) AS body_length,
    ifNull(http_response_body_is_truncated, 0) = 1 AS is_truncated,
    lower(ifNull(http_title, '')) AS title,
    /*{title_words}*/ AS words,
    /*{telling_headers}*/ AS telling_headers,
    /*{header_set}*/ AS header_set,
    lower(ifNull(http_response_header_server, '')) AS server,
    CAST(http_response_header_names, 'Array(String)') AS headers,
/*{page_key}*/ AS page_fingerprints
FROM obs_web FINAL
-- What went through a VPN says nothing of the probe's own network, nor does a handshake that was sent to expire.
WHERE /*{in_hours}*/ AND NOT hasAny(tags, ['tunnel', 'ttl_limited'])
