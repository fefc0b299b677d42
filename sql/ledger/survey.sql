-- A digest of what tier 2 says in each hour. Provenance is left out, so a rescore that changes nothing stales nothing.
SELECT
    toUnixTimestamp(toStartOfHour(measurement_start_time)) AS hour,
    hex(sum(cityHash64(
        measurement_uid, measurement_start_time, target, probe_cc, probe_asn, resolver_asn, probe_id, session_id,
        arrival_time, software_version, toInt8(dns_class), toInt8(tcp_class), toInt8(tls_class), toInt8(http_class),
        top_dns_rule_id, top_tcp_rule_id, top_tls_rule_id, top_http_rule_id, verdict, mechanism
    ))) AS digest
FROM analysis_web_measurement FINAL
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
    AND (empty({hours:Array(UInt32)}) OR has({hours:Array(UInt32)}, hour))
GROUP BY hour
