export { choice, defineConfig, explain, type ConfigOf, type PluginConfig } from './config.ts'
export { type Frontmatter, FrontmatterError, parseFrontmatter } from './frontmatter.ts'
export { isSkillName, parseSkill, type Skill } from './skill.ts'
