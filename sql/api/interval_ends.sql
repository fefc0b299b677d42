-- The end of each interval of a row of the view blocks. One that has not ended is not taken to last beyond what was measured.
arrayResize(
    arrayMap(end -> toUInt32(end), interval_ends), length(interval_starts),
    toUInt32(if(status = 'unmeasured', last_blocked_at + 1, last_measured_at + INTERVAL 7 DAY))
)
