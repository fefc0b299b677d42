SELECT toUnixTimestamp64Milli(valid_from) / 1000 AS since, snapshot_id
FROM reference_snapshots FINAL WHERE reference_set = {set:String} ORDER BY valid_from
