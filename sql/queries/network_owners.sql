SELECT toString(asn) AS key, argMax(org_name, changed) AS name FROM asnmeta WHERE asn IN {asns:Array(UInt32)} GROUP BY asn
