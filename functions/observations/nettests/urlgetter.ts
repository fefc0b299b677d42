import type { Nettest } from './nettest.js';

export const urlgetter: Nettest = ({ keys }, endpoints) => ({ web: endpoints.read(keys) });
