export { choice, defineConfig, explain, type ConfigOf, type PluginConfig } from './config.ts'
