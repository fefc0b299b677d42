-- OONI's row of an app's test has no domain, and each score is the greatest over all the app's endpoints.
ALTER TABLE analysis_web_measurement
    MODIFY COLUMN target LowCardinality(String) DEFAULT multiIf(
        domain != '', lower(domain),
        test_name IN ('', 'web_connectivity', 'http_requests'), lower(domainRFC(input)),
        concat(toString(test_name), '/all')),
    -- Apps have no control, so OONI gives 0.75 to any answer that it cannot match. That is no sign of anything.
    MODIFY COLUMN dns_class Enum8('unknown' = 0, 'ok' = 1, 'down' = 2, 'blocked' = 3) DEFAULT multiIf(
        dns_blocked = 1, 'blocked',
        dns_ok > 0.5 AND dns_ok >= greatest(dns_blocked, dns_down) AND (position(target, '/') > 0 OR dns_blocked < 0.8), 'ok',
        dns_blocked > 0.5 AND NOT (domain = '' AND endsWith(target, '/all') AND dns_blocked < 0.8 AND ifNull(top_dns_failure, '') = ''), 'blocked',
        dns_down > 0.5, 'down', dns_ok > 0.5, 'ok', 'unknown'),
    MODIFY COLUMN tcp_class Enum8('unknown' = 0, 'ok' = 1, 'down' = 2, 'blocked' = 3) DEFAULT multiIf(
        endsWith(target, '/all') AND tcp_ok > 0.5 AND tcp_ok >= greatest(tcp_blocked, tcp_down), 'ok',
        tcp_blocked > 0.5, 'blocked', tcp_down > 0.5, 'down', tcp_ok > 0.5, 'ok', 'unknown');

-- Earlier releases stored such rows with no target. They are written again, so that the defaults above apply.
INSERT INTO analysis_web_measurement (* EXCEPT (
    target, dns_class, tcp_class, dns_mechanism, tcp_mechanism, verdict, mechanism
))
SELECT * EXCEPT (target, dns_class, tcp_class, dns_mechanism, tcp_mechanism, verdict, mechanism)
FROM (SELECT * FROM analysis_web_measurement FINAL WHERE target = '' AND row_version = 0 AND test_name NOT IN ('', 'web_connectivity', 'http_requests'));

INSERT INTO analysis_web_measurement
SELECT * REPLACE (1 AS is_deleted)
FROM (SELECT * FROM analysis_web_measurement FINAL WHERE target = '' AND row_version = 0 AND test_name NOT IN ('', 'web_connectivity', 'http_requests'));
