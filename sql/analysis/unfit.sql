-- The measurements of these hours that are excluded or flagged. The quality check runs in parallel with the scoring, so
-- its flags may not be stored yet.
SELECT measurement_id
FROM (
    SELECT
        measurement_id, /*{has_wrong_clock}*/ OR measurement_id IN (
/*{excluded}*/
        ) AS is_unfit,
        countIf(NOT is_unfit) OVER (PARTITION BY toStartOfMinute(measurement_start_time), /*{burst_columns}*/) AS burst
    FROM measurements FINAL WHERE /*{in_hours}*/
)
WHERE is_unfit OR burst >= /*{volume}*/
