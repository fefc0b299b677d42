import { gunzipSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { Reader } from 'mmdb-lib';
import { asNumber, fields, text } from '../measurement/values.js';
import { isBogon } from './bogons.js';

export interface AddressInfo {
  readonly asn: number;
  readonly orgName: string;
  readonly asCountry: string;
  readonly country: string;
  readonly isBogon: 0 | 1;
}

const BOGON: AddressInfo = { asn: 64_666, orgName: 'Bogon', asCountry: 'ZZ', country: 'ZZ', isBogon: 1 };

/** One netinfo database. Without one it still knows bogons. */
export class Netinfo {
  readonly bytes: number;
  readonly #reader: Reader<never> | undefined;
  readonly #known = new LRUCache<string, AddressInfo>({ max: 50_000 });

  constructor(gzipped?: Buffer) {
    const database = gzipped && gunzipSync(gzipped);
    this.bytes = database?.length ?? 0;
    this.#reader = database && new Reader(database);
  }

  /** `ip` must be an address. An unknown one has AS 0 and country ZZ. */
  lookUp(ip: string): AddressInfo {
    let info = this.#known.get(ip);
    if (!info) this.#known.set(ip, (info = isBogon(ip) ? BOGON : this.#read(ip)));
    return info;
  }

  #read(ip: string): AddressInfo {
    const covered = !ip.includes(':') || this.#reader?.metadata.ipVersion === 6;
    const record = fields(covered ? this.#reader?.get(ip) : null);
    return {
      asn: asNumber(record.autonomous_system_number),
      orgName: text(record.autonomous_system_organization) ?? '',
      asCountry: text(record.autonomous_system_country) ?? '',
      country: text(fields(record.country).iso_code) || 'ZZ',
      isBogon: 0,
    };
  }
}
