-- Whether a failure that a block covers is by the block's own method. One in DNS leaves other resolvers alone, and
-- any other is not what made a lookup fail. The model's `reaches` holds the same of a series.
((empty(resolvers) OR has(resolvers, resolver_asn)) AND (is_in_dns OR layer != 'dns'))
