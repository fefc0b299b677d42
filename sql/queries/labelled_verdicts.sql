-- The verdicts of the measurements that have, or once had, some uids.
SELECT uid, verdict
FROM (SELECT measurement_id, toString(verdict) AS verdict FROM analysis_web_measurement FINAL WHERE /*{where}*/) AS judged
JOIN (SELECT measurement_uid AS uid, measurement_id FROM (
/*{owners}*/
)) AS owners USING measurement_id
