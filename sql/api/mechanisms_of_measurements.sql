-- The test of an app has a judgment for each part. One that names a mechanism speaks for the measurement.
LEFT JOIN (
    SELECT measurement_id, max(toString(j.mechanism)) AS mechanism FROM analysis_web_measurement AS j FINAL
    WHERE /*{where}*/ AND j.mechanism != ''
    GROUP BY measurement_id
) AS judged USING measurement_id
