-- Run before an hour is scored again. A verdict that is already there collapses into one row.
INSERT INTO analysis_history (/*{columns}*/, row_version)
SELECT /*{columns}*/, row_version FROM analysis_web_measurement FINAL WHERE /*{in_hours}*/
