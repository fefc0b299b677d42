SELECT key.1 AS probe_cc, toUInt64(key.2) AS service_id, key.3 AS asn, key.4 AS past
FROM (SELECT arrayJoin(arrayZip({countries:Array(String)}, {service_ids:Array(String)}, {asns:Array(UInt32)}, {pasts:Array(UInt32)})) AS key)
