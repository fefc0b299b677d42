/** Who hosts an address: its AS or, where that is not known, its prefix. */
export function providerOf({
  address,
  address_asn,
}: {
  readonly address: string;
  readonly address_asn: number;
}): string {
  if (address_asn > 0) return `AS${address_asn}`;
  return address.includes(':') ? `${address.split(':', 3).join(':')}::/48` : address.replace(/\d+$/, '0/24');
}
