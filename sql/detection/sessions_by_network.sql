-- The hours, counted from the first, in which each network had observers, and how many. An hour may be listed several times.
SELECT probe_cc, probe_asn, groupArray(toUInt16(intDiv(toUInt32(hour) - {from:UInt32}, 3600))) AS hours, groupArray(n_observers) AS observers
FROM /*{sources}*/
GROUP BY probe_cc, probe_asn
ORDER BY probe_cc, probe_asn
