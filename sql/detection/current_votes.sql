-- The decisive votes of some countries, from a time to the end of a day.
votes
PREWHERE probe_cc IN {countries:Array(String)} AND hour >= /*{from}*/ AND hour < {day:UInt32} + 86400 AND /*{where}*/
WHERE vote >= 'ok' AND
/*{is_current}*/
