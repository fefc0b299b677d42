SELECT DISTINCT toUInt32(day) AS `from`, row_version AS version FROM target_counts
WHERE NOT is_by_network AND day >= {from:DateTime} AND day < {to:DateTime}
