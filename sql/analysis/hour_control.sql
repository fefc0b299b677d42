SELECT
    hostname,
    arraySlice(arraySort(groupUniqArrayIf(ip, dns_success = 1)), 1, 20) AS addresses,
    uniqExactIf(measurement_id, dns_success = 1) AS dns_ok, countIf(dns_failure IS NOT NULL) AS dns_failed,
    countIf(tcp_success = 1) AS tcp_ok, countIf(tcp_success = 0) AS tcp_failed,
    countIf(tls_success = 1) AS tls_ok, countIf(tls_success = 0) AS tls_failed
FROM obs_web_ctrl FINAL
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
    AND has({hostnames:Array(String)}, hostname)
    AND /*{is_counted}*/
    -- Older helpers list CNAMEs among the addresses.
    AND (ip = '' OR isIPv4String(ip) OR isIPv6String(ip))
GROUP BY hostname ORDER BY hostname
