-- The ports on which a quorum of networks agree, and more than disagree. A tie goes to failure.
arrayMap(voices -> arrayFilter(
    claim -> voices[claim] >= quorum AND voices[claim] + (claim < 0) > voices[-claim], mapKeys(voices)
), [sumMap(mapApply((port, votes) -> (toInt32(if(votes > 0, port + 1, -port - 1)), 1), /*{votes}*/))])[1]
