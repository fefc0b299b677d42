SELECT name, location_found, pattern_type, pattern
FROM fingerprints_http_snapshots FINAL WHERE snapshot_id = {snapshot_id:String} ORDER BY name
