SELECT object_key, member, line, cause, detail
FROM rejected_input FINAL
WHERE row_version >= {since:UInt64}
ORDER BY object_key, member, line
LIMIT {limit:UInt32}
