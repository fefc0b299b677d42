-- The fingerprints that tier 1 matched in a response. Bodies are not stored, but a title and a Location are, so local
-- fingerprints of those apply without reading the archive again. A line break sets the two apart from any name.
arrayConcat(CAST(http_fingerprints, 'Array(String)'), if(
    (SELECT count() FROM fingerprints_http_snapshots WHERE snapshot_id = {snapshot_id:String} AND startsWith(name, /*{local_prefix}*/)) > 0,
    [concat('\n<title>', ifNull(http_title, ''), '</title>'), concat('\n', ifNull(http_response_header_location, ''))],
    []
))
