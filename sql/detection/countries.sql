-- Only to share out the work, so rows that are not yet merged do no harm.
SELECT probe_cc, count() AS n_rows
FROM analysis_web_measurement
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
GROUP BY probe_cc
ORDER BY probe_cc
