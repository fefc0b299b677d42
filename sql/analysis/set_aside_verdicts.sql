-- Run before an hour is scored again, since a merge may remove the old rows as soon as the new ones are written.
INSERT INTO analysis_replaced (/*{columns}*/, row_version)
SELECT /*{columns}*/, row_version FROM analysis_web_measurement FINAL WHERE /*{in_hours}*/
