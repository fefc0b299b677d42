-- Whether a row of the view blocks was going on at some time in a period.
probe_cc = {probe_cc:String} AND kind IN {kinds:Array(String)} AND arrayExists(
    (start, end) -> start < {to:DateTime} AND toUInt32({from:DateTime}) < end, interval_starts,
/*{ends}*/
)
