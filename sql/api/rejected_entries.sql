-- Only the last part of a file's path is given. A file with no key has no hour of arrival, and shows in every range.
SELECT splitByChar('/', object_key)[-1] AS file, member, line, cause, detail
FROM rejected_input FINAL
WHERE ((arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime}) OR arrival_hour = 0)
    AND (empty({causes:Array(String)}) OR cause IN {causes:Array(String)})
ORDER BY arrival_hour DESC, object_key, etag, member, line
LIMIT {limit:UInt32} OFFSET {offset:UInt32}
