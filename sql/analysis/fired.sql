-- Every rule that fires on each layer of an endpoint, and the mechanism that its failure suggests.
SELECT
    measurement, target, host, depth, is_off_site, handshake_time, fetch_time, pool_tried, pool_lost, pool_down,
    multiIf(
        NOT dns_failed, '',
        match(dns_error, 'timeout|timed_out'), 'dns.timeout',
        match(dns_error, 'nxdomain|no_answer|no_data|no_name|name_error|lookup_error'), 'dns.nxdomain',
        dns_error = 'dns_bogon_error', 'dns.injection.bogon',
        'dns.refused'
    ) AS dns_symptom,
    multiIf(
        NOT tcp_failed, '',
        match(tcp_error, 'timeout|timed_out'), 'tcp.timeout',
        tcp_error = 'connection_refused', 'tcp.refused',
        match(tcp_error, 'reset|aborted|eof'), 'tcp.reset',
        'ip.unreachable'
    ) AS tcp_symptom,
    multiIf(
        NOT tls_failed, '',
        match(tls_error, 'timeout|timed_out'), 'tls.timeout',
        match(tls_error, '^ssl_(invalid|unknown)'),
            multiIf(
                ctrl_tls = 'failing', 'tls.certificate',
                ctrl_tls = 'absent' AND NOT is_in_service, 'tls.certificate.unverified',
                is_self_signed, 'tls.mitm.self_signed',
                'tls.mitm.ca_signed'
            ),
        match(tls_error, 'reset|eof') AND is_cut_at_hello, 'tls.reset.sni',
        'tls.reset.other'
    ) AS tls_symptom,
    multiIf(
        NOT http_failed, '',
        match(http_error, 'timeout|timed_out'), 'http.timeout',
        has(/*{cut_failures}*/, http_error) AND NOT is_https, 'http.reset.host',
        'http.error'
    ) AS http_symptom,
    arrayFilter((finding, is_present) -> is_present, [
        (1, depth, host, if(is_answer, address, answer), toUInt16(0), dns_error, dns_symptom, /*{dns_fired}*/, answer_fingerprints),
        (2, depth, host, address, port_number, tcp_error, tcp_symptom, /*{tcp_fired}*/, []),
        (3, depth, host, address, port_number, tls_error, tls_symptom, /*{tls_fired}*/, []),
        (4, depth, host, address, port_number, http_error, http_symptom, /*{http_fired}*/, page_fingerprint_names)
    ], [has_dns, has_tcp, has_tls, has_http]) AS row_findings
FROM /*{source}*/
