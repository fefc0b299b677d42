-- For each measurement and target: who measured it, and every rule that fired on each layer of each endpoint.
WITH
judged AS (
    SELECT
        measurement,
        argMinIf(host, (depth, host), host != '' AND NOT match(host, '[^[:ascii:]]|%')) AS first_host,
        -- An international name is known by the Punycode that the probe looked up.
        if(match(fired.target, '[^[:ascii:]]|%') AND first_host != '', first_host, fired.target) AS target_name,
        toUInt32(nullIf(minIf(handshake_time, handshake_time > 0 AND NOT is_off_site), 0)) AS handshake_ms,
        toUInt32(nullIf(max(fetch_time), 0)) AS fetch_ms,
        (max(pool_tried), max(pool_lost), max(pool_down)) AS pool,
        arraySort(arrayDistinct(groupArrayArray(row_findings))) AS found
    FROM /*{source}*/ AS fired GROUP BY measurement, fired.target
),
-- These columns are the same in all the rows of a measurement.
measured AS (
    SELECT cityHash64(measurement_start_time, measurement_id) AS measurement, /*{measurement_columns}*/, input, probe_analysis
    FROM obs_web FINAL WHERE /*{in_hours}*/
    ORDER BY measurement_start_time, measurement_id, observation_idx
    LIMIT 1 BY measurement_start_time, measurement_id
)
SELECT
    /*{measurement_columns}*/,
    ifNull(measured.input, '') AS input,
    CAST(probe_analysis, 'Nullable(String)') AS top_probe_analysis,
    target_name AS target,
    if(position(target, '/') > 0, first_host, target) AS domain,
    handshake_ms, fetch_ms, toUInt16(pool.1) AS pool_tried, toUInt16(pool.2) AS pool_lost, toUInt16(pool.3) AS pool_down,
    {snapshot_id:String} AS fingerprints_snapshot,
    CAST(found, /*{findings_type}*/) AS findings
FROM judged JOIN measured USING (measurement)
