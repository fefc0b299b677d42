-- For each measurement with a blockpage, when the oldest fingerprint that matched it was added or last changed.
SELECT measurement_key, true AS is_named, min(arrayMax(arrayPushBack(arrayFilter(since -> since <= time, revisions), toUInt32(0)))) AS added
FROM (
    SELECT
        cityHash64(measurement_id) AS measurement_key, toUInt32(measurement_start_time) AS time,
        toString(arrayJoin(arrayFlatten(findings.fingerprints))) AS name
    FROM analysis_web_measurement
    PREWHERE /*{in_hours}*/ AND endsWith(mechanism, 'blockpage')
) AS matches
LEFT JOIN (
    SELECT name, groupArray(since) AS revisions
    FROM (
        SELECT name, min(toUInt32(valid_from)) AS since
        FROM (
            SELECT snapshot_id, name, pattern, expected_countries FROM fingerprints_http_snapshots
            UNION ALL
            SELECT snapshot_id, name, pattern, expected_countries FROM fingerprints_dns_snapshots
        ) AS listed
        INNER JOIN (SELECT snapshot_id, valid_from FROM reference_snapshots WHERE reference_set = 'fingerprints') AS snapshots USING snapshot_id
        GROUP BY name, pattern, expected_countries
    )
    GROUP BY name
) AS known USING name
GROUP BY measurement_key
