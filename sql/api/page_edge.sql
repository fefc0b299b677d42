-- The start time of the row at some place in a list. It is only a guess, so it does without FINAL. The subquery reads in
-- the table's own order, so it stops early, and spares the sort the rest of the range.
SELECT toUInt32(measurement_start_time) AS time
FROM /*{table}*/
WHERE /*{where}*/ AND /*{first_key}*/ /*{up_to}*/ (
    SELECT /*{first_key}*/ FROM /*{table}*/ WHERE /*{where}*/ ORDER BY /*{first_key}*/ /*{order}*/ LIMIT 1 OFFSET {offset:UInt64}
)
ORDER BY measurement_start_time /*{order}*/
LIMIT 1 OFFSET {offset:UInt64}
