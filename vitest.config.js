import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { filesToSkip } from './test/support/tools.ts';

/** What `npm run test:slow` runs, the longest first. `npm test` runs every other file. */
const SLOW = [
  'cdk/deployed',
  'web/reach',
  'upgrade/stored-data',
  'cli/kenya',
  'cdk/same-tables',
  'cli/crashes',
  'cli/reproduce',
  'web/dashboard',
  'workflows/faults',
  'web/figures',
  'web/filter',
  'web/review',
  'web/finding',
  'upgrade/detector',
  'functions/api/findings',
  'functions/detection/recovery',
  'functions/detection/stateless',
  'functions/analysis/strangers',
  'functions/retention/retention',
  'functions/migration/doctor',
  'functions/analysis/set-aside',
  'workflows/real',
  'workflows/detection-faults',
  'functions/alerts/watches',
  'functions/ledger/verify',
  'functions/api/counted',
  'functions/analysis/accuracy',
  'cli/demo',
  'web/sign-in',
  'functions/import/import',
  'functions/claims/real',
  'functions/detection/real',
  'functions/detection/stale',
  'cli/evaluate',
  'functions/detection/trial',
  'cli/bundle',
  'cli/exports',
  'cli/serve',
  'cli/disk',
].map((name) => `test/${name}.test.ts`);

/** Tests that replace or change a module need a process of their own. They run with the slow ones. */
const ISOLATED = 'test/**/*.isolated.test.ts';

/** A long file that starts last would leave a core idle. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const place = ({ moduleId }) => SLOW.findIndex((file) => moduleId.endsWith(file));
    return (await super.sort(files)).toSorted((one, other) => place(one) - place(other));
  }
}

const skipped = filesToSkip();
const project = (name, include, { exclude = [], isolate = false } = {}) => ({
  extends: true,
  test: { name, include, exclude: [...skipped, ...exclude], isolate },
});

export default defineConfig({
  test: {
    projects: [
      project('quick', ['test/**/*.test.ts'], { exclude: [...SLOW, ISOLATED] }),
      project('slow', SLOW),
      project('isolated', [ISOLATED], { isolate: true }),
    ],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/setup.ts',
    sequence: { sequencer: LongestFirst },
    // The embedded engine binds one directory per process, so workers cannot be threads.
    pool: 'forks',
    // One more than two cores, since tests wait for servers and browsers.
    maxWorkers: 3,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    env: {
      AWS_ACCESS_KEY_ID: 'testing',
      AWS_SECRET_ACCESS_KEY: 'testing',
      AWS_REGION: 'eu-central-1',
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
      CDK_DISABLE_CLI_TELEMETRY: 'true',
      // CDK's own validator only warns, and takes five seconds to start. The test of the CDK command runs it.
      CDK_VALIDATION: 'false',
    },
  },
});
