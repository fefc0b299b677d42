SELECT measurement_uid, measurement_start_time, target, probe_asn, verdict, mechanism
FROM analysis_web_measurement FINAL
WHERE /*{where}*/
ORDER BY measurement_start_time, measurement_uid, target
LIMIT 200
