SELECT toUnixTimestamp(toStartOfDay(/*{time}*/)) AS day, count() AS n_rows
FROM /*{source}*/
WHERE /*{time}*/ >= {from:DateTime} AND /*{time}*/ < {to:DateTime}
GROUP BY day
ORDER BY day
SETTINGS final = 1, do_not_merge_across_partitions_select_final = 0
