SELECT probe_asn, max(probe_as_org_name) AS name
FROM analysis_web_measurement
WHERE /*{where}*/
GROUP BY probe_asn
ORDER BY probe_asn
