SELECT
    probe_asn, probe_cc, domain, ts AS start_time, changed_at,
    ifNull(c.count, 0) AS count, ifNull(c.count_isp_resolver, 0) AS count_isp_resolver, ifNull(c.count_other_resolver, 0) AS count_other_resolver,
    dns_isp_blocked, dns_other_blocked, tcp_blocked, tls_blocked, http_blocked,
    block_type, if(c.change_dir = 1, 'up', 'down') AS change_dir, current_state, s_pos, s_neg, h, witness
FROM event_detector_changepoints AS c FINAL
WHERE /*{where}*/
ORDER BY ts, probe_cc, domain, probe_asn, scope, block_type, changed_at
LIMIT {limit:UInt32}
