-- The votes that the open blocks of a checkpoint speak of, as the screen hashes them: good ones, and those of their failure.
SELECT cityHash64(probe_cc) + intHash64(probe_asn) + if(input = '', cityHash64(target), cityHash64(target, input)) + resolver * 8 + outcome
FROM (/*{checkpoint}*/)
ARRAY JOIN if(empty(resolvers), [0], arrayMap(asn -> toUInt64(asn) + 1, resolvers)) AS resolver
-- A defect of one release must not hide a block that strikes the others.
ARRAY JOIN [3, if(software_version = '', 3 + indexOf(['slow', 'refused', 'blocked'], toString(failure)), 3)] AS outcome
WHERE end_detected_at IS NULL
