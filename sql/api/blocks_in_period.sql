-- Whether a row of the view blocks is censorship that was going on at some time in a period. One that has not ended is
-- not taken to last beyond what was measured.
probe_cc = {probe_cc:String} AND kind IN {kinds:Array(String)} AND arrayExists(
    (start, index) -> start < {to:DateTime} AND {from:DateTime} < multiIf(
        index <= length(interval_ends), interval_ends[index],
        status = 'unmeasured', last_blocked_at + 1,
        last_measured_at + INTERVAL 7 DAY
    ),
    interval_starts, arrayEnumerate(interval_starts)
)
