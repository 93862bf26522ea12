// What the subcommands share: their view of the plugin, and how a change of settings is saved and reported.
import {
  type Agent,
  type Block,
  type CommandCall,
  type Context,
  type FileState,
  type HostCheck,
  type ModelUpdates,
  muted,
  type Report,
  type Section,
  type Subcommand,
  systemTextsOf,
  type Text,
  type ToolSchema,
  warning,
} from '@dsh-lean/core/internal'
import type { SectionRule } from '../config.ts'
import { messages } from '../locales/index.ts'
import { LAYER_SECTION } from '../plan/sections.ts'
import type { ToolPlan } from '../plan/tools.ts'
import type { Clones } from '../presets/clones.ts'
import type { Settings, SettingsFile } from '../settings.ts'
import { sumTokens, tokensOf } from './size.ts'

/** An agent's next request, less its history. */
export interface Request {
  tools: ToolSchema[]
  sections: Section[]
  contexts: Section[]
}

export interface Requests {
  /** As it will be sent, or as the host would send it without this plugin. */
  assemble(agent: Agent, as?: 'stock'): Promise<Request>
  /** These two answer for the latest assembly's model. */
  planOf(agent: Agent): ToolPlan
  modelOf(agent: Agent): ModelUpdates
  layerFile(agent: Agent, file: string): FileState<string>
}

export interface Plugin {
  ctx: Context
  host: HostCheck
  settings: SettingsFile
  requests: Requests
  clones: Clones
}

export type Commands = Subcommand<CommandCall>[]

/** The preset's persona is the whole system text, which the host lets no plugin change. */
export function isSealed({ sections }: Request): boolean {
  return !sections.some(({ name }) => name === LAYER_SECTION)
}

export interface Change {
  /** A function is asked once the change is saved, so that it can say what really came of it. */
  title: Text | ((settings: Settings) => Text)
  notes?: Block[] | ((settings: Settings) => Block[])
  /** Set where the change is to the system text. */
  editsText?: boolean
  save: Parameters<SettingsFile['update']>[0]
}

/** Saves a change of settings. The reply shows what the user had typed that is now gone, and what the change costs. */
export async function change(
  plugin: Plugin,
  agent: Agent,
  { title, notes = [], editsText, save }: Change,
): Promise<Report> {
  const { settings, requests } = plugin
  const [before, was] = [await requests.assemble(agent), settings.chosen()]
  await settings.update(save)
  const [after, now] = [await requests.assemble(agent), settings.chosen()]
  const isIdle = now.suspended && was.suspended
  const said = typeof title === 'function' ? title(now) : title
  return {
    title: isIdle && editsText ? messages.onceResumed(said) : said,
    blocks: [
      ...(typeof notes === 'function' ? notes(now) : notes),
      ...erased(was, now),
      ...(editsText && isSealed(after) ? [warning(messages.sealed)] : []),
      isIdle ? warning(messages.suspended) : muted(costOf(plugin, agent, before, after)),
    ],
  }
}

export function describeRule(rule: SectionRule): string {
  const phrases = rule.rule === 'trim' ? rule.keep.map((phrase) => JSON.stringify(phrase)) : []
  return [rule.rule, ...phrases, `(${rule.scope.join(', ')})`].join(' ')
}

/** All that the user has typed into the settings, each thing in the words of the command that sets it. */
function typedInto({ lazy, sections, prompt, persona, promptProfiles }: Settings): Set<string> {
  const given = (command: string, ...texts: (string | undefined)[]) =>
    texts.some(Boolean) ? [[command, ...texts.filter(Boolean)].join('\n')] : []
  return new Set([
    ...lazy.keep.map((pattern) => `lazy keep ${pattern}`),
    ...lazy.hide.map((pattern) => `lazy hide ${pattern}`),
    ...sections.map(
      (rule) => `section ${rule.name}: ${describeRule(rule)}${rule.rule === 'shadow' ? `\n${rule.text}` : ''}`,
    ),
    ...given('prompt set', prompt.text),
    ...given('prompt file', prompt.file),
    ...given('persona set', persona.text),
    ...promptProfiles.flatMap(({ name, text, file, persona: saved }) =>
      given(`prompt profile ${name}`, text, file, saved?.text),
    ),
  ])
}

function erased(was: Settings, now: Settings): Block[] {
  const gone = [...typedInto(was).difference(typedInto(now))]
  return gone.length > 0 ? [muted(messages.erased), { kind: 'code', text: gone.join('\n\n') }] : []
}

function systemTextOf({ sections }: Request): string {
  return sections.flatMap(({ text }) => text || []).join('\n\n')
}

/** What a change does to the size of a request, and to the cache. */
function costOf(plugin: Plugin, agent: Agent, before: Request, after: Request): Text {
  const prefixOf = (request: Request) => JSON.stringify([systemTextOf(request), request.tools])
  if (prefixOf(before) === prefixOf(after)) return messages.requestUnchanged
  const sizeOf = ({ tools, sections }: Request) => sumTokens([...tools, ...sections])
  return messages.overheadChange(sizeOf(before), sizeOf(after), cacheEffect(plugin, agent, after))
}

/** The provider has cached what the session last sent, which may be from before several changes. */
function cacheEffect({ requests }: Plugin, agent: Agent, next: Request): Text {
  const { lastTools, inputTokens } = requests.planOf(agent).seen
  if (inputTokens === 0) return messages.nothingCached
  const model = requests.modelOf(agent)
  const sent = systemTextsOf(agent).map((text) => ({ name: '', text }))
  const asSet = (tools: readonly ToolSchema[]) =>
    new Set(tools.map(({ name, description, parameters }) => JSON.stringify([name, description, parameters])))
  const [had, has] = [asSet(lastTools), asSet(next.tools)]
  const keepsTools = had.isSubsetOf(has) && (model.tools || had.size === has.size)
  const last = sent.at(-1) ?? { name: '', text: '' }

  if (keepsTools && last.text === systemTextOf(next)) return messages.cacheHolds
  if (keepsTools && model.systemText) return messages.textAppended(tokensOf(last))
  const history = Math.max(inputTokens - sumTokens([...lastTools, ...sent]), 0)
  return messages.cacheMiss(history + sumTokens([...next.tools, ...next.sections]))
}
