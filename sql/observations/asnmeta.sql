SELECT asn, org_name, cc, aut_name, toUInt32(changed) * 86400 AS since
FROM asnmeta_snapshots FINAL
WHERE snapshot_id = {snapshot_id:String} AND asn >= {from:UInt64} AND asn < {to:UInt64}
ORDER BY asn, changed
