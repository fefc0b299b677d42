import { fields } from '../measurement/values.js';
import { groupsOf, type Nettest } from './nettest.js';

export const dnscheck: Nettest = ({ keys }, endpoints) => ({
  web: [fields(keys.bootstrap), ...groupsOf(keys.lookups).map(([, lookup]) => lookup)].flatMap((group) =>
    endpoints.read(group),
  ),
});
