SELECT probe_cc, count() AS n_measurements
FROM analysis_web_measurement FINAL
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime} AND /*{is_counted}*/
GROUP BY probe_cc
