import { boot, type HomeOptions, type ModelRequest, rendered, type Rig, toolNames, writeFiles } from '@dsh-lean/testkit'
import { tarballs } from '../../src/tarballs.ts'

export const MC_ON = { 'max-compact': { lazy: { enabled: true }, diet: true } }
export const PROJECT_RULE = 'Keep style={{ color: 1 }} out of templates.'

export const PROJECT = {
  'AGENTS.md': PROJECT_RULE,
  '.ponytail/state': 'full\n',
  'parser.js': 'export const secretSauce = 41 + 1\n',
}

export const USER_FILES = {
  '.ponytail/skills/shout/manifest.yaml': `name: shout
description: Say a word in capitals
trigger: { type: keyword, words: [shout] }
param_schema: { type: object, properties: { word: { type: string } }, required: [word] }
actions: [{ name: upper, script: actions/upper.mjs, inputs: [word] }]
`,
  '.ponytail/skills/shout/prompt.md': 'Repeat what the script prints.',
  '.ponytail/skills/shout/actions/upper.mjs': 'console.log(process.argv[2].toUpperCase())',
}

export const ASK = { question: 'Why does it crash?', files: [{ path: 'parser.js' }] }
export const SHOUT = { skill: 'shout', params: { word: 'hello' } }

/** The packed plugins in this bundle order, in a project that gives each of them something to do. */
export async function bootMix(plugins: string[], options: HomeOptions = {}): Promise<Rig> {
  const config = plugins.includes('max-compact') ? MC_ON : {}
  const rig = await boot({ plugins: await tarballs(plugins), config, files: PROJECT, ...options })
  writeFiles(rig.home.userHome, USER_FILES)
  return rig
}

/** A step that calls the tool as a model would: directly if it is listed, else through the gateway. */
export const use =
  (tool: string, args: object = {}) =>
  (request: ModelRequest) =>
    toolNames(request).includes(tool) || !toolNames(request).includes('mc_call')
      ? { tool, args }
      : { tool: 'mc_call', args: { name: tool, arguments: args } }

/** Those of `tools` that a request neither lists nor names in the index of the gateway. */
export function unreachable(request: ModelRequest, tools: string[]): string[] {
  const gateway = [...request.tools, ...request.added].filter(({ name }) => name.startsWith('mc_'))
  const named = new Set([
    ...toolNames(request),
    ...gateway.flatMap(({ description }) => description.match(/\w+/g) ?? []),
  ])
  return tools.filter((tool) => !named.has(tool))
}

/** What the model reads, less what differs between any two homes and moments. */
export function portable({ home, host }: Rig, request: ModelRequest): string {
  return rendered(request)
    .filter((part) => !part.startsWith('Time sampled'))
    .join('\n')
    .replaceAll(home.root, '<root>')
    .replaceAll(`:${host.port}`, ':<port>')
}
