-- Compare rates, not counts, so that a day with little data does not make a rule look silent.
SELECT rule FROM (
    SELECT rule, sumIf(n, age = 0) AS today, sumIf(n, age > 0) AS before, countIf(age > 0) AS days,
        sum(today) OVER () AS all_today, sum(before) OVER () AS all_before
    FROM (
        SELECT rule, age, sum(size) AS n
        FROM (
            -- A rate is hardly changed by rows that have been replaced, so this does without FINAL.
            SELECT
                intDiv(toUnixTimestamp({to:DateTime}) - 1 - toUnixTimestamp(measurement_start_time), 86400) AS age,
                top_dns_rule_id, top_tcp_rule_id, top_tls_rule_id, top_http_rule_id, count() AS size
            FROM analysis_web_measurement
            WHERE measurement_start_time >= {to:DateTime} - INTERVAL 8 DAY AND measurement_start_time < {to:DateTime}
            GROUP BY ALL
        )
        ARRAY JOIN [concat('dns.', top_dns_rule_id), concat('tcp.', top_tcp_rule_id), concat('tls.', top_tls_rule_id), concat('http.', top_http_rule_id)] AS rule
        WHERE NOT endsWith(rule, '.')
        GROUP BY rule, age
    )
    GROUP BY rule
)
WHERE today = 0 AND days >= 5 AND before / all_before * all_today >= {expected:UInt32}
ORDER BY rule
