/** Some of the endpoints that an app's nettest tries. */
export interface AppEndpoint {
  /** An RE2 pattern for the whole hostname. An endpoint that is a bare address has the empty name. */
  readonly hostname?: string;
  /** Tier 1's `target_protocol`. */
  readonly protocol?: string;
  readonly port?: number;
  /** The first day in service and the first day out of it, in UTC. Default: always. */
  readonly from?: string;
  readonly until?: string;
}

export interface AppPart {
  /** `any`: a pool, which works unless it has lost as much as `POOLS` says. `all`: each endpoint. `none`: the app works without it. */
  readonly needs: 'any' | 'all' | 'none';
  /** The first that matches gives the dates. */
  readonly endpoints: readonly AppEndpoint[];
}

export interface App {
  /** Each is the target `<test_name>/<part>`. */
  readonly parts: Readonly<Record<string, AppPart>>;
  /** The one network that all its names resolve into. Default: any. */
  readonly asn?: number;
}

function host(hostname: string): AppPart {
  return { needs: 'all', endpoints: [{ hostname }] };
}

function pool(protocol: string): AppPart {
  return { needs: 'any', endpoints: [{ protocol }] };
}

/** By `test_name`. These nettests have no control: an endpoint that is in service is expected to work. */
export const APPS: Readonly<Record<string, App>> = {
  signal: {
    parts: {
      chat: {
        needs: 'all',
        endpoints: [
          { hostname: 'chat\\.signal\\.org' },
          { hostname: 'textsecure-service\\.whispersystems\\.org', until: '2023-11-07' },
        ],
      },
      directory: {
        needs: 'all',
        endpoints: [
          { hostname: 'cdsi\\.signal\\.org' },
          { hostname: 'api\\.directory\\.signal\\.org', until: '2023-05-01' },
        ],
      },
      cdn: host('cdn\\d*\\.signal\\.org'),
      sfu: host('sfu\\.voip\\.signal\\.org'),
      storage: host('storage\\.signal\\.org'),
      // A status flag, which answers with a loopback address by design.
      uptime: { needs: 'none', endpoints: [{ hostname: 'uptime\\.signal\\.org' }] },
    },
  },
  whatsapp: {
    parts: {
      endpoints: { needs: 'any', endpoints: [{ hostname: 'e\\d+\\.whatsapp\\.net' }] },
      registration: host('v\\.whatsapp\\.net'),
      web: {
        needs: 'all',
        endpoints: [
          { hostname: 'web\\.whatsapp\\.com', port: 80, until: '2022-12-07' },
          { hostname: 'web\\.whatsapp\\.com' },
        ],
      },
    },
  },
  telegram: {
    parts: {
      web: host('web\\.telegram\\.org'),
      dc_pool: { needs: 'any', endpoints: [{ hostname: '' }] },
    },
  },
  facebook_messenger: {
    asn: 32934,
    parts: {
      star: host('star\\.c10r\\.facebook\\.com'),
      b_api: host('b-api\\.facebook\\.com'),
      b_graph: host('b-graph\\.facebook\\.com'),
      edge: host('edge-mqtt\\.facebook\\.com'),
      external_cdn: host('external\\.xx\\.fbcdn\\.net'),
      scontent_cdn: host('scontent\\.xx\\.fbcdn\\.net'),
      // The nettest only looks it up, and leaves it out of its own result.
      stun: { needs: 'none', endpoints: [{ hostname: 'stun\\.fbsbx\\.com' }] },
    },
  },
  tor: {
    parts: {
      dir_port: pool('dir_port'),
      or_port_dirauth: pool('or_port_dirauth'),
      or_port: pool('or_port'),
      obfs4: pool('obfs4'),
    },
  },
  riseupvpn: {
    parts: {
      // It only suggests the nearest gateway.
      geolocation: { needs: 'none', endpoints: [{ hostname: 'api\\.black\\.riseup\\.net', port: 9001 }] },
      api: host('(?:[^ ]+\\.)?riseup\\.net'),
      gateways: { needs: 'any', endpoints: [{ hostname: '', protocol: '' }] },
    },
  },
};

/** The `target_protocol` of rows that hold a circumvention tool's own outcome. Tier 1 names their targets. */
export const TUNNEL_PROTOCOLS = ['openvpn', 'psiphon', 'riseupvpn', 'snowflake', 'tor'];

/** When a pool that still has a working member is impaired. Members that are down for everyone are left out first. */
export const POOLS = {
  /** One or two members fail by themselves every day. */
  fewestLost: 3,
  /** Tor's default bridges have lost up to a third of their number on free networks. */
  shareLost: 0.5,
  /** The share is lower for members that are seen to work in as many countries as they fail in. */
  shareLostHere: 0.33,
  /** A member is down if it fails in this many countries, since two may well block the same one, */
  outageCountries: 3,
  /** and in more than this many times as many as it works in. */
  outageRatio: 4,
} as const;
