-- A row for each measurement. Web Connectivity has one verdict; any other test takes the most severe of its verdicts.
SELECT
    measurement_start_time, measurement_id, measurement_uid, report_id, input, toString(target) AS domain,
    test_name, probe_cc, probe_asn, verdict, mechanism
FROM analysis_web_measurement FINAL
WHERE test_name = 'web_connectivity' AND /*{where}*/
UNION ALL
SELECT
    measurement_start_time, measurement_id, uid, report, address, lower(domain(address)),
    test_name, probe_cc, probe_asn, toLowCardinality(gravest.2), toLowCardinality(gravest.3)
FROM (
    SELECT
        measurement_start_time, measurement_id, test_name, probe_cc, probe_asn,
        min(measurement_uid) AS uid, min(report_id) AS report, min(input) AS address,
        max((indexOf(/*{by_severity}*/, toString(verdict)), toString(verdict), toString(mechanism))) AS gravest
    FROM other_measurements FINAL
    WHERE /*{where}*/
    GROUP BY measurement_start_time, measurement_id, test_name, probe_cc, probe_asn
)
