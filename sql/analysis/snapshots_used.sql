SELECT reference_set, snapshot_id, revision, valid_from FROM reference_snapshots FINAL
WHERE reference_set = 'fingerprints' AND has({ids:Array(String)}, snapshot_id)
ORDER BY valid_from LIMIT 1 BY snapshot_id
