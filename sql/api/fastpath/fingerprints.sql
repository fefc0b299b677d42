-- The fingerprints that matched in some measurements, as the snapshot that judged each has them.
SELECT DISTINCT measurement_id, name, scope, location_found, confidence_no_fp, expected_countries
FROM (
    SELECT
        measurement_id, toString(fingerprints_snapshot) AS snapshot,
        toString(arrayJoin(arrayFlatten(arrayMap(finding -> finding.fingerprints, findings)))) AS name
    FROM analysis_web_measurement FINAL WHERE /*{where}*/
) AS matched
INNER JOIN (
    SELECT toString(snapshot_id) AS snapshot, name, scope, location_found, confidence_no_fp, expected_countries
    FROM (SELECT * FROM fingerprints_dns_snapshots UNION ALL SELECT * FROM fingerprints_http_snapshots)
    WHERE snapshot_id IN (SELECT fingerprints_snapshot FROM analysis_web_measurement WHERE /*{where}*/)
) AS known USING (snapshot, name)
ORDER BY measurement_id, name
