export { choice, defineConfig, explain, type ConfigOf, type PluginConfig } from './config.ts'
/** @public */
export type { Frontmatter } from './frontmatter.ts'
export { FrontmatterError, parseFrontmatter } from './frontmatter.ts'
export { isSkillName, parseSkill, type Skill } from './skill.ts'
