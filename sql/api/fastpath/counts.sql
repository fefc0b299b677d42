SELECT
    countIf(verdict IN /*{anomaly}*/) AS anomaly_count,
    countIf(verdict IN /*{confirmed}*/) AS confirmed_count,
    countIf(verdict IN /*{failure}*/) AS failure_count,
    toUInt64(count() - anomaly_count - confirmed_count - failure_count) AS ok_count,
    count() AS measurement_count
    /*{keys}*/
FROM (
/*{measurements}*/
)
WHERE /*{where}*/
/*{grouping}*/
LIMIT {limit:UInt32}
