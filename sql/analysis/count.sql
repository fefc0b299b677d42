SELECT uniqExact(measurement_id) AS count FROM analysis_web_measurement FINAL WHERE /*{in_hours}*/ AND row_version > 0
