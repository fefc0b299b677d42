export { loadConfig } from '../functions/platform/config.js';
export type { Config, ConfigOverrides } from '../functions/platform/config-schema.js';
export { OoniPipe, type OoniPipeProps } from './oonipipe.js';
