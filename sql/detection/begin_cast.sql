-- Records that some countries of these hours are being cast. The votes of the others stay current meanwhile.
-- If another attempt has begun, nothing can be kept, and nothing is recorded.
INSERT INTO ledger_votes (hour, n_votes, countries, counts, digests, versions, is_partial, row_version)
WITH arrayFilter(entry -> entry.1 NOT IN {countries:Array(String)}, arrayZip(countries, counts, digests, versions)) AS kept
SELECT hour, arraySum(kept.2), kept.1, kept.2, kept.3, kept.4, true, {version:UInt64}
FROM ledger_votes FINAL
WHERE /*{in_hours}*/ AND (SELECT min(digest != '' AND row_version < {version:UInt64}) FROM ledger_votes FINAL WHERE /*{in_hours}*/)
