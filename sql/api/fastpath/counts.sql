SELECT
    sumIf(/*{size}*/, verdict IN /*{anomaly}*/) AS anomaly_count,
    sumIf(/*{size}*/, verdict IN /*{confirmed}*/) AS confirmed_count,
    sumIf(/*{size}*/, verdict IN /*{failure}*/) AS failure_count,
    toUInt64(sum(/*{size}*/) - anomaly_count - confirmed_count - failure_count) AS ok_count,
    sum(/*{size}*/) AS measurement_count
    /*{keys}*/
FROM (
/*{measurements}*/
)
WHERE /*{where}*/
/*{grouping}*/
LIMIT {limit:UInt32}
