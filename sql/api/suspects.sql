SELECT toString(/*{column}*/) AS name, count() AS n_measurements, countIf(verdict IN {interference:Array(String)}) AS n_blocked
FROM analysis_web_measurement FINAL
WHERE /*{where}*/
GROUP BY name
ORDER BY n_blocked DESC, n_measurements DESC, name
LIMIT 20
