SELECT probe_cc, count() AS n FROM analysis_web_measurement FINAL WHERE /*{where}*/ GROUP BY probe_cc
