-- Vague words recognise nothing. Pages were matched against upstream's patterns when they were read, so names will do.
SELECT name, scope, location_found, pattern_type, pattern FROM fingerprints_dns
UNION ALL
SELECT name, scope, location_found, pattern_type, if(startsWith(name, {local:String}), pattern, '') FROM fingerprints_http WHERE scope != 'vbw'
