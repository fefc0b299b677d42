-- A failed lookup has no address, so its row only adds to the totals of its hostname, unless there is no other.
SELECT * EXCEPT (n_addresses) FROM (
    SELECT
        hostname, ip, port, max(ip_asn) AS asn, max(ip_as_org_name) AS as_org_name,
        countIf(tcp_success = 1) AS tcp_success_count, countIf(tcp_success = 0) AS tcp_failure_count,
        countIf(tls_success = 1) AS tls_success_count, countIf(tls_success = 0) AS tls_failure_count,
        toBool(countIf(dns_success = 1) > 0) AS in_dns_answers,
        toBool(sum(tls_success_count) OVER (PARTITION BY hostname, ip) > 0) AS tls_consistent,
        toBool(has({cloud:Array(UInt32)}, ifNull(asn, 0))) AS is_cloud_provider,
        sum(countIf(dns_success = 1)) OVER host AS dns_success_count,
        sum(countIf(dns_failure IN ('dns_name_error', 'dns_nxdomain_error'))) OVER host AS dns_nxdomain_count,
        sum(countIf(dns_failure IS NOT NULL)) OVER host - dns_nxdomain_count AS dns_other_failure_count,
        countIf(ip != '') OVER host AS n_addresses
    FROM obs_web_ctrl FINAL
    WHERE /*{where}*/ AND (ip != '' OR dns_failure IS NOT NULL)
    GROUP BY hostname, ip, port
    WINDOW host AS (PARTITION BY hostname)
)
WHERE ip != '' OR n_addresses = 0
ORDER BY hostname, ip, port
LIMIT {limit:UInt32}
