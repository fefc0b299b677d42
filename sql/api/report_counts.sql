WITH /*{is_counted}*/ AS is_counted
SELECT uniqExactIf(measurement_id, is_counted) AS n_distinct, countIf(NOT is_counted) AS n_set_aside
FROM analysis_web_measurement FINAL
WHERE probe_cc = {probe_cc:String} AND measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
