import { sitesOfService } from '../../rules/services.js';
import { targetsOf } from '../../rules/targets.js';
import type { Conditions } from './conditions.js';

export const SITE_FILTER = 'Any target of this site or app, and of the other sites and apps of its service';

/** Keeps the targets of a site's whole service. Some are known only by their prefix, like `openvpn/riseup`. */
export function ofService(where: Conditions, site: string | undefined): Conditions {
  if (!site) return where;
  const sites = sitesOfService(site);
  const prefixed = sites
    .filter((name) => !name.includes('.'))
    .map((name) => `startsWith(target, ${where.bind(`${name}/`, 'String')})`);
  return where.add([`target IN ${where.bind(sites.flatMap(targetsOf), 'Array(String)')}`, ...prefixed].join(' OR '));
}
