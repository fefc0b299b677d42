WITH
    /*{timestamp}*/ AS timestamp, /*{category}*/ AS category,
    coalesce(dns_failure, tcp_failure, tls_failure, http_failure, '') AS first_failure,
    multiIf(
        dns_failure IS NOT NULL, if(resolver_asn = probe_asn, 'dns_isp.', 'dns_other.'),
        tcp_failure IS NOT NULL, 'tcp.',
        tls_failure IS NOT NULL, 'tls.',
        http_failure IS NOT NULL, if(startsWith(ifNull(http_request_url, ''), 'https://'), 'https.', 'http.'),
        'none'
    ) || if(startsWith(first_failure, 'unknown_failure'), 'unknown_failure', first_failure) AS failure
SELECT count() AS observation_count, /*{keys}*/
FROM obs_web AS o FINAL
/*{judged}*/
WHERE /*{where}*/
GROUP BY /*{keys}*/
ORDER BY /*{first}*/ observation_count DESC, /*{keys}*/
LIMIT {limit:UInt32}
