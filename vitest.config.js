import { defineConfig } from 'vitest/config';
import { filesToSkip } from './test/support/tools.ts';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: filesToSkip(),
    // The embedded engine binds one directory per process, so each file needs a process of its own.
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
    },
  },
});
