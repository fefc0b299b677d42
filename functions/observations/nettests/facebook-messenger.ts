import { type Nettest, withTargets } from './nettest.js';

const TARGETS = {
  'facebook_messenger/star': /^star\.c10r\.facebook\.com$/,
  'facebook_messenger/b_api': /^b-api\.facebook\.com$/,
  'facebook_messenger/b_graph': /^b-graph\.facebook\.com$/,
  'facebook_messenger/edge': /^edge-mqtt\.facebook\.com$/,
  'facebook_messenger/external_cdn': /^external\.xx\.fbcdn\.net$/,
  'facebook_messenger/scontent_cdn': /^scontent\.xx\.fbcdn\.net$/,
  'facebook_messenger/stun': /^stun\.fbsbx\.com$/,
};

export const facebookMessenger: Nettest = ({ keys }, endpoints) => ({
  web: withTargets(endpoints.read(keys), TARGETS),
});
