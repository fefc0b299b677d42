SELECT
    measurement_uid, measurement_start_time, test_name, input, target, probe_cc, probe_asn, resolver_asn, verdict, mechanism,
    findings, rule_set, fingerprints_snapshot
FROM analysis_web_measurement FINAL
WHERE /*{where}*/
