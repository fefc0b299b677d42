-- The units of tier 4 that were attempted since they were last folded, or were folded on other terms.
-- A day that has lost all its votes shows no open block, like one that never had any.
SELECT
    probe_cc, toUInt32(day) AS start, wanted AS digest, output, open_before,
    multiIf(folded = '' OR open_before != folded_open, 'checkpoint', output != folded_output, 'output', 'nothing') AS change,
    NOT startsWith(folded, concat({terms:String}, '/')) AS must_refold, started_under
FROM (
    SELECT
        probe_cc, day,
        concat({terms:String}, '/', toString(maxIf(sequence, step = 'detect'))) AS wanted, maxIf(d.digest, step = 'fold') AS folded,
        sumIf(d.output, step = 'detect') AS output, sumIf(d.output, step = 'fold') AS folded_output,
        if(max(is_empty), 0, sum(sumIf(open_change, step = 'detect')) OVER (
            PARTITION BY probe_cc ORDER BY day ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        )) AS open_before,
        sumIf(open_change, step = 'fold') AS folded_open, maxIf(row_version, step = 'fold' AND status = 'started') AS started_under
    FROM ledger_days AS d FINAL
    WHERE step = 'detect' OR NOT {everything:Bool}
    GROUP BY probe_cc, day
)
WHERE wanted != folded OR change != 'nothing'
ORDER BY probe_cc, day
