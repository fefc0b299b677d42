SELECT snapshot_id, revision, n_rows
FROM reference_snapshots FINAL
WHERE reference_set = {set:String}
    AND if({exact:Bool}, valid_from = parseDateTime64BestEffort({time:String}), valid_from <= parseDateTime64BestEffort({time:String}))
ORDER BY valid_from DESC
LIMIT 1
