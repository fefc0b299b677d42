SELECT left(assumeNotNull(text), 80) AS failure, count() AS n
FROM obs_web FINAL
ARRAY JOIN [CAST(dns_failure, 'Nullable(String)'), tcp_failure, tls_failure, http_failure] AS text
WHERE measurement_start_time >= {to:DateTime} - INTERVAL 1 DAY AND measurement_start_time < {to:DateTime} AND text IS NOT NULL
GROUP BY failure
ORDER BY n DESC, failure
LIMIT 10000
