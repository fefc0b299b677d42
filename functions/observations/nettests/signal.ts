import { createPublicKey } from 'node:crypto';
import type { Seconds } from '../../platform/time.js';
import { hostnameOf } from '../endpoints/addresses.js';
import { base64Of, parseCertificate } from '../endpoints/certificates.js';
import { type Fields, list, number } from '../measurement/values.js';
import { type Nettest, withTargets } from './nettest.js';

const TARGETS = {
  'signal/chat': /^(chat\.signal\.org|textsecure-service\.whispersystems\.org)$/,
  'signal/directory': /^(cdsi|api\.directory)\.signal\.org$/,
  'signal/cdn': /^cdn\d*\.signal\.org$/,
  'signal/sfu': /^sfu\.voip\.signal\.org$/,
  'signal/storage': /^storage\.signal\.org$/,
  'signal/uptime': /^uptime\.signal\.org$/,
};

/** The key of `CN=Signal Messenger` (SHA-256 ddb0f92b…dc9df65a), the private root that has signed servers since 2022. */
const ROOT_KEY = createPublicKey(`-----BEGIN PUBLIC KEY-----
MIICIjANBgkqhkiG9w0BAQEFAAOCAg8AMIICCgKCAgEAxHnIn8TBx5Q4cWxEVXRK
zoRrCztPD1HTZAE42dZE+dbj3+ST4kW7rPReCfxoAUOADUgIyA2bhWNFjrxv4tKr
8bYaVu9KHKfCI5IlkzYgPNc0DUHQolmxg1OAdbC4tqOCYCTMHkpEBYsg8p6loB6c
Pipr8rQs0Vp7666bSHxOBj8TTrALVxW1R/vvCTuNiGikVZW36Xv5VB244mJiKUK6
GTxj2ODqpfCjN6N/Tmz506NVqDOJqMjjmaVN5VdWsH7b1gcdbG0wS9NrEFnx0cYD
VRfj49H3QzDBXRSaGwK6y1XytlGvnWDeKVeVyMc1Wq0kVu9wl6kPtqpaD1v8p6Wt
4EbWHhlleI5e3g9D5nh6SjmO/InT+B9Y3wL9EwFXiqbgeWRWdrM3Mksa0GvHexSH
9JDSXvYCEY20Pl675zfmWb4+nfvLgSavC30GhYZVXyNP2iHYIEnGqUe8PKC6b3X5
VFqnEy3l1TS1a4NeXBA8HZVfD1bHE/yk9G3zcyiPNKgavC8kZmrgKj9Ag42smBm9
lAGm54Xn4JkWOmgROZl8XW8gBM8wkt7w8Y3kw/L/J2w6vkg+pSYtIu44MBHzQ4Xv
VyudG2iteVHXPAq/2ZYRjIzZlqgXdIyKWmZta81gNJOFcF7Q8KQV0s/KARbIYl7N
xQ+ox2NiITkd6aW8neKkVKcCAwEAAQ==
-----END PUBLIC KEY-----`);

/**
 * Probes older than this root report its certificates as unknown. All probes know the earlier root, so their result
 * stands for it.
 */
function checkAgainstRoot(handshake: Fields, start: Seconds): 0 | 1 | null {
  const leaf = parseCertificate(base64Of(list(handshake.peer_certificates)[0]));
  const name = hostnameOf(handshake.server_name);
  if (!leaf?.verify(ROOT_KEY) || name === null || name.includes('\0')) return null;
  const at = (start + (number(handshake.t) ?? 0)) * 1000;
  return leaf.checkHost(name) && Date.parse(leaf.validFrom) <= at && at <= Date.parse(leaf.validTo) ? 1 : 0;
}

export const signal: Nettest = ({ keys, start }, endpoints) => ({
  web: withTargets(
    endpoints.read(keys, (handshake) => checkAgainstRoot(handshake, start)),
    TARGETS,
  ),
});
