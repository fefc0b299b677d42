SELECT probe_cc, count() AS n_rows
FROM analysis_web_measurement
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime} AND /*{of_countries}*/
GROUP BY probe_cc
ORDER BY n_rows DESC, probe_cc
