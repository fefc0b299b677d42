-- The services that a checkpoint knows to be blocked somewhere in their country, as `surprises.sql` hashes them.
SELECT cityHash64(probe_cc) + cityHash64(service) FROM (/*{checkpoint}*/) WHERE end_detected_at IS NULL AND (kind = 'blocking' OR NOT has_onset)
