import { compactTestName } from '../../platform/archive-key.js';
import { browserWeb } from './browser-web.js';
import { dnscheck } from './dnscheck.js';
import { echcheck } from './echcheck.js';
import { facebookMessenger } from './facebook-messenger.js';
import { httpHeaderFieldManipulation } from './http-header-field-manipulation.js';
import { httpInvalidRequestLine } from './http-invalid-request-line.js';
import type { Nettest } from './nettest.js';
import { openvpn } from './openvpn.js';
import { psiphon } from './psiphon.js';
import { riseupvpn } from './riseupvpn.js';
import { signal } from './signal.js';
import { sniBlocking } from './sni-blocking.js';
import { stunreachability } from './stunreachability.js';
import { telegram } from './telegram.js';
import { tor } from './tor.js';
import { urlgetter } from './urlgetter.js';
import { webConnectivity } from './web-connectivity.js';
import { whatsapp } from './whatsapp.js';

/** The tests that give observations, by `test_name`. Any other is counted as unsupported. */
export const NETTESTS: ReadonlyMap<string, Nettest> = new Map([
  ['browser_web', browserWeb],
  ['dnscheck', dnscheck],
  ['echcheck', echcheck],
  ['facebook_messenger', facebookMessenger],
  ['http_header_field_manipulation', httpHeaderFieldManipulation],
  ['http_invalid_request_line', httpInvalidRequestLine],
  ['openvpn', openvpn],
  ['psiphon', psiphon],
  ['riseupvpn', riseupvpn],
  ['signal', signal],
  ['sni_blocking', sniBlocking],
  ['stunreachability', stunreachability],
  ['telegram', telegram],
  ['tor', tor],
  ['urlgetter', urlgetter],
  ['web_connectivity', webConnectivity],
  ['whatsapp', whatsapp],
]);

const FULL_NAMES = new Map([...NETTESTS.keys()].map((name) => [compactTestName(name), name]));

/** The `test_name` of a supported test as a key spells it. Any other keeps the key's spelling. */
export function fullTestName(name: string): string {
  return FULL_NAMES.get(compactTestName(name)) ?? compactTestName(name);
}
