-- Whether the latest mark on some sites of a country says false, and was made with the first release.
SELECT argMax(mark, marked_at) = 'false' AND toUInt32(max(marked_at)) < (/*{upgraded_at}*/) AS is_old
FROM event_marks
WHERE probe_cc = {probe_cc:String} AND (hasAny(sites, {sites:Array(String)}) OR sites = {sites:Array(String)})
