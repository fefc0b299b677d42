-- Only the content that a key holds now can be read again. An object with no HTTP rows used no fingerprints.
SELECT
    countIf(parser_version < {parser_version:UInt16} OR hasAny(mapKeys(unsupported_tests), {supported:Array(String)})) AS older_parser,
    countIf(arrayExists(id -> id != {fingerprints:String}, fingerprint_snapshots)) AS older_fingerprints,
    countIf(has(fingerprint_snapshots, '') AND {fingerprints:String} != '') AS no_fingerprints
FROM ledger_ingests FINAL
WHERE status IN ('done', 'damaged')
    AND (arrival_hour, object_key, etag) IN (SELECT arrival_hour, object_key, etag FROM ledger_objects FINAL)
