-- Who made each measurement, perhaps more than once. Tier 2 has what was imported, and tier 1 the tests that get no verdict.
SELECT measurement_id, measurement_start_time, probe_cc, probe_asn, software_name, software_version, probe_id, session_id
FROM analysis_web_measurement
UNION ALL
SELECT measurement_id, measurement_start_time, probe_cc, probe_asn, software_name, software_version, probe_id, session_id
FROM measurements WHERE test_name != 'web_connectivity'
