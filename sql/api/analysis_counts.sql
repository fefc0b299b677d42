WITH /*{day}*/ AS measurement_start_day, /*{category}*/ AS category, greatest(dns_blocked, tcp_blocked, tls_blocked, http_blocked) AS worst
SELECT
    /*{keys}*/,
    count() AS count,
    countIf(verdict IN {interference:Array(String)}) AS blocked_count,
    countIf(verdict != 'insufficient') AS conclusive_count,
    countIf(worst >= {anomaly_sensitivity:Float32}) AS anomaly_count,
    max((worst, measurement_uid)).2 AS witness,
    /*{layers}*/ AS layers
FROM analysis_web_measurement FINAL
WHERE /*{where}*/
GROUP BY /*{keys}*/
ORDER BY /*{keys}*/
LIMIT {limit:UInt32}
