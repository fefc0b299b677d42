WITH wanted AS (SELECT arrayJoin({keys:Array(Tuple(String, String, UInt32, UInt32, String, UInt64))}) AS key)
SELECT concatWithSeparator('/', toString(probe_cc), toString(probe_asn), toString(toUInt32(hour)), target, toString(bitShiftRight(observer, 12))) AS name, witness AS uid
FROM votes FINAL
PREWHERE (probe_cc, service_id, probe_asn, hour) IN (SELECT key.1, cityHash64(key.2), key.3, toDateTime(key.4, 'UTC') FROM wanted)
WHERE NOT is_page AND (target, bitShiftRight(observer, 12)) IN (SELECT key.5, key.6 FROM wanted)
