-- An hour has no digest unless its rows are all there and agree.
SELECT toUInt32(hour) AS start, if(count() = {rows:UInt8} AND min(digest) = max(digest), min(digest), '') AS packed
FROM /*{table}*/ FINAL
WHERE hour >= {from:DateTime} AND hour < {to:DateTime}
GROUP BY hour
