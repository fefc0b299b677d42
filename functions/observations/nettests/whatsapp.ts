import { type Nettest, withTargets } from './nettest.js';

const TARGETS = {
  'whatsapp/endpoints': /^e\d+\.whatsapp\.net$/,
  'whatsapp/registration': /^v\.whatsapp\.net$/,
  'whatsapp/web': /^web\.whatsapp\.com$/,
};

export const whatsapp: Nettest = ({ keys }, endpoints) => ({ web: withTargets(endpoints.read(keys), TARGETS) });
