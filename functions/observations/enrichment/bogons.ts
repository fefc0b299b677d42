import ipaddr from 'ipaddr.js';

const CARRIER_NAT = '100.64.0.0/10';
const IPV4 = `0.0.0.0/8 10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.168.0.0/16
  198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3`.split(/\s+/);
const IPV6 = `::/96 ::ffff:0:0/96 64:ff9b:1::/48 100::/64 2001:10::/28 2001:db8::/32 fc00::/7 fe80::/10 fec0::/10
  ff00::/8`.split(/\s+/);

/** The 6to4 and Teredo networks that embed an IPv4 network. */
function tunnelled(network: string): [ipaddr.IPv6, number][] {
  const [{ octets }, bits] = ipaddr.IPv4.parseCIDR(network);
  return [
    [0x20, 0x02],
    [0x20, 0x01, 0, 0],
  ].map((prefix) => {
    const bytes = [...prefix, ...octets, ...Array<number>(12 - prefix.length).fill(0)];
    return [new ipaddr.IPv6(bytes), prefix.length * 8 + bits];
  });
}

const NETWORKS = {
  ipv4: [...IPV4, CARRIER_NAT].map((network) => ipaddr.parseCIDR(network)),
  ipv6: [...IPV6.map((network) => ipaddr.parseCIDR(network)), ...IPV4.flatMap(tunnelled)],
};

/** Whether an address is one that should never be seen on the public internet. */
export function isBogon(ip: string): boolean {
  const address = ipaddr.parse(ip);
  return NETWORKS[address.kind()].some((network) => address.match(network));
}
