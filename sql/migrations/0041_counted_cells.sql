-- What is set aside is in no cell.
CREATE OR REPLACE VIEW cell_state AS
SELECT
    domain, target, probe_cc, probe_asn, resolver_asn,
    toStartOfHour(measurement_start_time) AS ts_hour,
    sumMap([toString(top_dns_rule_id)], [toUInt32(1)]) AS dns_rule_counts,
    sumMap([toString(top_tcp_rule_id)], [toUInt32(1)]) AS tcp_rule_counts,
    sumMap([toString(top_tls_rule_id)], [toUInt32(1)]) AS tls_rule_counts,
    sumMap([toString(top_http_rule_id)], [toUInt32(1)]) AS http_rule_counts,
    count() AS n_measurements,
    uniqExactIf(probe_id, notEmpty(probe_id)) AS n_probes,
    uniqExact(multiIf(session_id != '', session_id, report_id != '', report_id, measurement_id)) AS n_sessions
FROM analysis_web_measurement FINAL
WHERE cityHash64(measurement_id) NOT IN (
    SELECT cityHash64(arrayJoin(measurement_ids)) FROM faulty_measurements FINAL WHERE is_excluded
    UNION ALL
    SELECT cityHash64(arrayJoin(measurement_ids)) FROM exclusions FINAL WHERE withdrawn_at IS NULL
) AND NOT arrayExists(
    e -> measurement_start_time >= e.1 AND measurement_start_time < e.2 AND (e.3 = '' OR e.3 = probe_cc) AND multiIf(
        e.4 = 'network', e.5 = toString(probe_asn),
        e.4 = 'release', e.5 = software_version OR e.5 = concat(software_name, '/', software_version),
        e.5 = toString(probe_id) OR e.5 = session_id
    ),
    (
        SELECT groupArray((since, until, toString(probe_cc), toString(subject), value))
        FROM exclusions FINAL WHERE withdrawn_at IS NULL AND subject != 'object'
    )
)
GROUP BY domain, target, probe_cc, probe_asn, resolver_asn, ts_hour;
