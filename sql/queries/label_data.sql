-- What is loaded of a label: the votes on its services before and from its start, and the archive's hours that were listed.
SELECT
    countIf(hour < {start:DateTime}) AS n_before, countIf(hour >= {start:DateTime}) AS n_during,
    (
        SELECT uniqExact(arrival_hour) FROM ledger_listings
        WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime} AND probe_cc IN ('', {probe_cc:String})
            AND replaceAll(test_name, '_', '') IN arrayPushBack(arrayMap(name -> replaceAll(name, '_', ''), {test_names:Array(String)}), '')
    ) AS listed_hours
FROM votes FINAL
PREWHERE probe_cc = {probe_cc:String} AND hour >= {from:DateTime} AND hour < {to:DateTime}
    AND (empty({services:Array(String)}) OR service_id IN (SELECT cityHash64(arrayJoin({services:Array(String)}))))
    AND (empty({asns:Array(UInt32)}) OR probe_asn IN {asns:Array(UInt32)})
WHERE vote != 'excluded'
