CREATE VIEW IF NOT EXISTS fastpath AS
WITH
    verdict IN ('blocked', 'likely_blocked', 'impaired') AS is_anomaly,
    multiIf(
        NOT is_anomaly, '', startsWith(mechanism, 'dns.'), 'dns', startsWith(mechanism, 'tcp.') OR startsWith(mechanism, 'ip.'), 'tcp_ip',
        startsWith(mechanism, 'http.blockpage'), 'http-diff', 'http-failure'
    ) AS how
SELECT
    measurement_uid, report_id, input, domain, toString(probe_cc) AS probe_cc, probe_asn, toString(test_name) AS test_name,
    toDateTime(started, 'UTC') AS measurement_start_time,
    if(run_started = 0, measurement_start_time, run_started) AS test_start_time,
    if(is_anomaly, 't', 'f') AS anomaly, if(verdict = 'blocked', 't', 'f') AS confirmed,
    if(verdict IN ('down', 'insufficient'), 't', 'f') AS msm_failure, msm_failure AS failure,
    toFloat32(is_anomaly) AS blocking_general, how AS blocking_type,
    concat(
        '{"blocking_general":', if(is_anomaly, '1.0', '0.0'), ',"blocking_global":0.0,"blocking_country":0.0,"blocking_isp":0.0,"blocking_local":0.0',
        if(is_anomaly, concat(',"analysis":{"blocking_type":"', how, '"}'), ''), '}'
    ) AS scores,
    toString(if(judged_software = '', software, judged_software)) AS software_name, toString(software_version) AS software_version,
    toString(test_version) AS test_version, toString(engine_version) AS engine_version, toString(system) AS platform,
    toString(ooni_run_link_id) AS ooni_run_link_id, toString(verdict) AS verdict, toString(mechanism) AS mechanism
FROM (
    SELECT
        measurement_start_time AS started, measurement_id, measurement_uid, report_id, input, toString(target) AS domain, test_name,
        probe_cc, probe_asn, software_name AS judged_software, software_version, test_version, engine_version, ooni_run_link_id,
        verdict, mechanism, cityHash64(toString(probe_id)) AS judged_probe, cityHash64(session_id) AS judged_session
    FROM analysis_web_measurement FINAL
    WHERE test_name = 'web_connectivity'
    UNION ALL
    SELECT
        measurement_start_time, measurement_id, uid, report, address, lower(domain(address)), test_name, probe_cc, probe_asn, '',
        release, test_release, engine_release, link, gravest.2, gravest.3, 0, 0
    FROM (
        SELECT
            measurement_start_time, measurement_id, test_name, probe_cc, probe_asn, min(measurement_uid) AS uid, min(report_id) AS report,
            min(input) AS address, max(software_version) AS release, max(test_version) AS test_release,
            max(engine_version) AS engine_release, max(ooni_run_link_id) AS link,
            max((indexOf(['', 'insufficient', 'down', 'ok', 'impaired', 'likely_blocked', 'blocked'], toString(verdict)), toString(verdict), toString(mechanism))) AS gravest
        FROM other_measurements FINAL
        GROUP BY measurement_start_time, measurement_id, test_name, probe_cc, probe_asn
    )
) AS judged
LEFT ANY JOIN (
    SELECT
        measurement_start_time AS started, measurement_id, test_start_time AS run_started,
        toLowCardinality(software_name) AS software, toLowCardinality(platform) AS system,
        cityHash64(toString(probe_id)) AS probe, cityHash64(session_id) AS session
    FROM measurements
) AS uploaded USING (started, measurement_id)
-- A view has no range by which to look up the excluded ids, so it tries each exclusion on its own rows.
WHERE cityHash64(measurement_id) NOT IN (
    SELECT cityHash64(arrayJoin(measurement_ids)) FROM faulty_measurements FINAL WHERE is_excluded
    UNION ALL
    SELECT cityHash64(arrayJoin(measurement_ids)) FROM exclusions FINAL WHERE withdrawn_at IS NULL
) AND NOT arrayExists(
    e -> measurement_start_time >= e.1 AND measurement_start_time < e.2 AND (e.3 = '' OR e.3 = probe_cc) AND multiIf(
        e.4 = 'network', e.5 = toString(probe_asn),
        e.4 = 'release', e.5 = software_version OR e.5 = concat(software_name, '/', software_version),
        cityHash64(e.5) = if(judged_probe = 0, probe, judged_probe) OR cityHash64(e.5) = if(judged_session = 0, session, judged_session)
    ),
    (
        SELECT groupArray((since, until, toString(probe_cc), toString(subject), value))
        FROM exclusions FINAL WHERE withdrawn_at IS NULL AND subject != 'object'
    )
)
COMMENT 'A row for each measurement of any test that is not set aside, with the main columns of the table of this name that OONI has. Filter it by measurement_start_time';
