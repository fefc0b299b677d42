SELECT data FROM netinfo_snapshots FINAL WHERE snapshot_id = {snapshot_id:String} ORDER BY chunk
