SELECT uniqExact(measurement_id) AS n_distinct, countIf(measurement_id IN (
/*{set_aside}*/
)) AS n_set_aside
FROM analysis_web_measurement FINAL
WHERE probe_cc = {probe_cc:String} AND measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
