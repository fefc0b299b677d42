-- Run after an hour is scored again. A verdict that is already there collapses into one row.
INSERT INTO analysis_history (/*{columns}*/, row_version)
SELECT /*{columns}*/, row_version FROM analysis_replaced
WHERE /*{in_hours}*/ AND /*{said}*/ NOT IN (SELECT /*{said}*/ FROM analysis_web_measurement FINAL WHERE /*{in_hours}*/)
ORDER BY row_version DESC
LIMIT 1 BY /*{said}*/
