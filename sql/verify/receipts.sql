-- For each read: how many receipts it has, and how many of the rows that they name each table lacks.
WITH
receipts AS (
    SELECT * FROM ledger_receipts FINAL WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime}
),
named AS (SELECT measurement_start_time, measurement_id FROM receipts),
found AS (SELECT measurement_id, measurement_uid FROM measurements FINAL WHERE (measurement_start_time, measurement_id) IN named),
held AS (
    SELECT measurement_id, sumForEach(one) AS counts
    FROM (
        SELECT measurement_id, [1, 0, 0, 0, 0] AS one FROM found
        UNION ALL SELECT measurement_id, [0, 1, 0, 0, 0] FROM obs_web FINAL WHERE (measurement_start_time, measurement_id) IN named
        UNION ALL SELECT measurement_id, [0, 0, 1, 0, 0] FROM obs_web_ctrl FINAL WHERE (measurement_start_time, measurement_id) IN named
        UNION ALL SELECT measurement_id, [0, 0, 0, 1, 0] FROM obs_http_middlebox FINAL WHERE (measurement_start_time, measurement_id) IN named
        UNION ALL SELECT measurement_id, [0, 0, 0, 0, 1] FROM measurement_uids WHERE measurement_uid IN (SELECT measurement_uid FROM found)
    )
    GROUP BY measurement_id
)
SELECT
    read_id,
    read_version,
    count() AS n_receipts,
    countIf(counts[1] = 0) AS measurements,
    sum(greatest(0, toInt64(n_web) - toInt64(counts[2]))) AS obs_web,
    sum(greatest(0, toInt64(n_control) - toInt64(counts[3]))) AS obs_web_ctrl,
    sum(greatest(0, toInt64(n_middlebox) - toInt64(counts[4]))) AS obs_http_middlebox,
    countIf(counts[1] > 0 AND counts[5] = 0) AS measurement_uids
FROM receipts LEFT JOIN held USING (measurement_id)
GROUP BY read_id, read_version
SETTINGS join_use_nulls = 0, max_bytes_before_external_group_by = 400000000
