-- For each measurement with a blockpage, since when the oldest pattern that matched it has applied to its country.
SELECT
    measurement_key, true AS is_named,
    ifNull(min(nullIf(arrayMax(arrayFilter((since, code) -> since <= time AND (code = '' OR code = country), revisions, codes)), 0)), 0) AS added
FROM (
    SELECT
        cityHash64(measurement_id) AS measurement_key, toUInt32(measurement_start_time) AS time, toString(probe_cc) AS country,
        toString(arrayJoin(arrayFlatten(findings.fingerprints))) AS name
    FROM analysis_web_measurement
    PREWHERE /*{in_hours}*/ AND endsWith(mechanism, 'blockpage')
) AS matches
LEFT JOIN (
    SELECT name, groupArray(since) AS revisions, groupArray(code) AS codes
    FROM (
        SELECT groupUniqArray(listed.name) AS names, code, greatest(1, min(toUInt32(valid_from))) AS since
        FROM (
            SELECT snapshot_id, name, pattern, scope, expected_countries FROM fingerprints_http_snapshots
            UNION ALL
            SELECT snapshot_id, name, pattern, scope, expected_countries FROM fingerprints_dns_snapshots
        ) AS listed
        INNER JOIN (SELECT snapshot_id, valid_from FROM reference_snapshots WHERE reference_set = 'fingerprints') AS snapshots USING snapshot_id
        ARRAY JOIN if(scope = 'prod' OR expected_countries = '', [''], extractAll(upper(expected_countries), '[A-Z]{2}')) AS code
        GROUP BY pattern, code
    )
    ARRAY JOIN names AS name
    GROUP BY name
) AS known USING name
GROUP BY measurement_key
