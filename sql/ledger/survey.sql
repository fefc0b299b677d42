-- A digest of all that detection reads of tier 2 in each hour, and of each country's part. Row versions are left out.
SELECT hour, hex(sum(part)) AS digest, mapFromArrays(groupArray(toString(probe_cc)), groupArray(hex(part))) AS by_country
FROM (
    SELECT toUnixTimestamp(toStartOfHour(measurement_start_time)) AS hour, probe_cc, sum(cityHash64(
        measurement_uid, measurement_start_time, target, probe_cc, probe_asn, resolver_asn, probe_id, session_id,
        report_id, measurement_id, input, address, ifNull(handshake_ms, 0), ifNull(fetch_ms, 0),
        arrival_time, software_version, toInt8(dns_class), toInt8(tcp_class), toInt8(tls_class), toInt8(http_class),
        top_dns_rule_id, top_tcp_rule_id, top_tls_rule_id, top_http_rule_id, verdict, mechanism,
        dns_mechanism, tcp_mechanism, tls_mechanism, http_mechanism, failed_hostname, rule_set, fingerprints_snapshot,
        analysis_rules_version, software_name, test_name, test_version, engine_version, network_type, resolver_as_cc,
        ifNull(top_dns_failure, ''), ifNull(top_tcp_failure, ''), ifNull(top_tls_failure, ''), ifNull(top_http_failure, '')
    )) AS part
    FROM analysis_web_measurement FINAL
    -- Before FINAL, these are safe: the times are in the sort key, and the rows left out are all outranked.
    PREWHERE (row_version >= {rewritten_under:UInt64} OR row_version = 0 OR is_deleted)
        AND measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
        AND (empty({hours:Array(UInt32)}) OR has({hours:Array(UInt32)}, hour))
    GROUP BY hour, probe_cc
)
GROUP BY hour
