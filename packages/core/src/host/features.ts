import type { Context } from './types.ts'

/** What the plugins rely on: a service, and members of it. Of names joined by `|`, any one will do. */
const FEATURES = {
  sessionState: ['sessionProjections', 'register'],
  promptText: ['systemPrompt', 'section', 'context', 'variable', 'assemble'],
  quietContext: ['systemPrompt', 'suppressRuntimeContext'],
  toolProvider: ['systemPrompt', 'tools'],
  toolList: ['tools', 'getAll|definitions|schemas'],
  toolMask: ['tools', 'restrict'],
  toolDefinition: ['tools', 'register'],
  toolCall: ['tools', 'execute'],
  workingDirectory: ['workingDirectory', 'get'],
  files: ['fs', 'resolve', 'contains'],
  fileBytes: ['fs', 'readByteRange'],
  skills: ['skills', 'registerProvider', 'list'],
  sandbox: ['sandbox', 'confine'],
  presets: ['agentPresets', 'register', 'readDocument', 'resolve', 'composedPreset'],
  cards: ['connection', 'fetch'],
  settingsForm: ['configEditor', 'edit'],
} satisfies Record<string, [service: string, ...members: string[]]>

export type HostFeature = keyof typeof FEATURES

/** What the host lacks of a feature, such as `tools.restrict`. */
export function missingPart(ctx: Context, feature: HostFeature): string | undefined {
  const [name, ...members] = FEATURES[feature]
  const service = ctx.get(name) as Record<string, unknown> | undefined
  if (!service) return name
  const missing = members.find((names) => names.split('|').every((member) => !service[member]))
  return missing && `${name}.${missing.split('|').at(-1)}`
}

/** Services come and go with their rows, so ask when a feature is needed and do not keep the answer. */
export function hostHas(ctx: Context, ...features: HostFeature[]): boolean {
  return features.every((feature) => missingPart(ctx, feature) === undefined)
}
