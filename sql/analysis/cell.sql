SELECT verdict, mechanism, count() AS count, argMax(measurement_uid, (measurement_start_time, measurement_uid)) AS witness
FROM analysis_web_measurement FINAL
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
    AND probe_cc = {probe_cc:String} AND target = {target:String} AND probe_asn = {probe_asn:UInt32} AND /*{is_counted}*/
GROUP BY verdict, mechanism
