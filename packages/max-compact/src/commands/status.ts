// `/mc`: the session's bill, what is on, the size of the fixed text, and what keeps a setting from having its effect.
import { isDeepStrictEqual } from 'node:util'
import {
  type Agent,
  type Block,
  covers,
  estimateTokens,
  expectedInstructions,
  hostHas,
  type Instructions,
  isPersonaSection,
  joinText,
  muted,
  presetOf,
  type Report,
  type Scope,
  sentInstructions,
  systemTextsOf,
  type Text,
  warning,
} from '@dsh-lean/core/internal'
import type { Meter } from '../bill/meter.ts'
import type { Baseline } from '../bill/stock.ts'
import { messages } from '../locales/index.ts'
import { GUARD, PLUGIN } from '../names.ts'
import { shorten, shortSection } from '../plan/diet.ts'
import { isAlwaysNoted } from '../plan/guard.ts'
import { KNOWN_SECTIONS, KNOWN_TOOLS } from '../plan/known-texts.ts'
import { breaksPrefix } from '../plan/tools.ts'
import { digestOf } from '../session.ts'
import { needsGuard } from '../settings.ts'
import { labelTools } from '../tool-names.ts'
import { billReport, billWarnings, pricesOf } from './bill.ts'
import { type Commands, isSealed, type Plugin, type Request } from './change.ts'
import { some } from './lazy.ts'
import { cloneWarnings } from './presets.ts'
import { fileWarnings } from './prompt.ts'
import { policyWarnings } from './sections.ts'
import { sumTokens, tokensOf } from './size.ts'

type Row = [label: Text, stock: number, now: number]

/** With more rows the card's headline would scroll out of a laptop's screen. */
const MAX_TOOL_ROWS = 3

export function statusCommands(plugin: Plugin, meter: Meter): Commands {
  return [
    {
      path: 'status',
      aliases: [''],
      summary: messages.helpStatus,
      run: (_, { agent }) => status(plugin, meter, agent),
    },
  ]
}

async function status(plugin: Plugin, meter: Meter, agent: Agent): Promise<Report> {
  const { ctx, host, requests, settings } = plugin
  if (!hostHas(ctx, 'promptText')) return { title: messages.off, blocks: host.warnings() }
  const [stock, next] = [await requests.assemble(agent, 'stock'), await requests.assemble(agent)]
  const fixed = await fixedText(plugin, agent, stock, next)
  const terms = { pricesOf: pricesOf(settings.row), baseline: baselineOf(stock, next) }
  const bill = hostHas(ctx, 'sessionState') ? await meter(agent, terms) : undefined
  const alerts = [...(bill ? billWarnings(bill) : []), ...warnings(plugin, agent, stock)]
  const hint = settings.chosen().lazy.enabled ? [] : [muted(messages.howToStart)]
  if (!bill?.lines.length) {
    return { title: messages.nothingBilled(fixed.title), blocks: [...alerts, ...fixed.blocks, ...hint] }
  }
  const { title, blocks } = billReport(bill, settings.row)
  return { title, blocks: [...alerts, ...blocks, { kind: 'fold', ...fixed }, ...hint] }
}

const systemTextOf = ({ sections }: Request) => sections.flatMap(({ text }) => text || []).join('\n\n')

/** Less plan mode's text, which the cache guard sends as a note. */
function steady(request: Request): Request {
  return { ...request, sections: request.sections.filter((section) => !isAlwaysNoted(section)) }
}

function baselineOf(stock: Request, next: Request): Baseline {
  const textTokens = sumTokens(steady(stock).sections)
  return {
    toolTokens: sumTokens(stock.tools),
    textTokens,
    textDigest: digestOf(systemTextOf(steady(next))),
    textSpared: textTokens - sumTokens(steady(next).sections),
  }
}

/** What is on, and the part of a request that is the same at every step, beside the stock host's. */
async function fixedText(plugin: Plugin, agent: Agent, stock: Request, next: Request): Promise<Required<Report>> {
  const opening = asOpening(plugin, agent, next)
  const now = opening ?? (isGuarded(plugin, agent) ? steady(next) : next)
  const parts: Row[] = [
    ...toolRows(stock, now),
    [messages.systemText, sumTokens(stock.sections), sumTokens(now.sections)],
    [messages.runtimeContext, sumTokens(stock.contexts), sumTokens(now.contexts)],
    ...(await historyRows(plugin, agent, now, opening !== undefined)),
  ]
  const [, was, is] = total('', parts)
  const rows = parts.filter(([, ...sizes]) => sizes.some(Boolean))
  return {
    title: messages.overhead(is, was),
    blocks: [
      facts(plugin, agent),
      { kind: 'bars', head: [messages.estimatedTokens, messages.stock, messages.now], rows },
    ],
  }
}

/** The cache guard has told the model of a change to the system text, and so keeps the text that was sent. */
function isGuarded({ settings }: Plugin, agent: Agent): boolean {
  return needsGuard(settings.active()) && sentInstructions(agent).some(({ name }) => name === `plugin:${GUARD}`)
}

/** The anchored opening takes its shape only once the first message is there, so until then it is drawn here. */
function asOpening({ ctx, requests }: Plugin, agent: Agent, next: Request): Request | undefined {
  const anchor = ctx.get('leanAnchor')
  if (!anchor?.isOpening(agent)) return undefined
  const { tools } = requests.planOf(agent)
  const worded = requests.modelOf(agent).tools ? next.tools : []
  return {
    tools: anchor
      .openingTools(agent)
      .flatMap((name) => worded.find((tool) => tool.name === name) ?? tools.get(name) ?? []),
    sections: next.sections.filter(({ name }) => isPersonaSection(name)),
    contexts: next.contexts.filter(({ name }) => name.startsWith('working-directory:')),
  }
}

function total(label: Text, rows: Row[]): Row {
  return rows.reduce<Row>(([, was, is], [, stock, now]) => [label, was + stock, is + now], [label, 0, 0])
}

/** The largest families, and the rest as one. */
function toolRows(stock: Request, now: Request): Row[] {
  const sized = [
    ...stock.tools.map((tool): [string, number, number] => [tool.name, tokensOf(tool), 0]),
    ...now.tools.map((tool): [string, number, number] => [tool.name, 0, tokensOf(tool)]),
  ]
  const labels = labelTools(
    sized.map(([name]) => name),
    1,
  )
  const families = [...Map.groupBy(sized, ([name]) => labels.get(name) ?? name)]
    .map(([family, rows]) => total(messages.toolsOf(family), rows))
    .sort(([, ...a], [, ...b]) => Math.max(...b) - Math.max(...a))
  return [...families.slice(0, MAX_TOOL_ROWS), total(messages.otherTools, families.slice(MAX_TOOL_ROWS))]
}

/** What stands in the history of every request without being part of the conversation. */
async function historyRows(plugin: Plugin, agent: Agent, next: Request, isOpening: boolean): Promise<Row[]> {
  const { ctx, clones, requests, settings } = plugin
  const systemTexts = systemTextsOf(agent)
  const preset = clones.presets()?.peek(presetOf(ctx, agent) ?? '')
  const instructions = systemTexts.length > 0 ? sentInstructions(agent) : await expectedInstructions(ctx, agent, preset)
  const sum = (parts: Instructions) => parts.reduce((all, { tokens }) => all + tokens, 0)
  const theirs = instructions.filter(({ name }) => name !== `plugin:${PLUGIN}` && name !== `plugin:${GUARD}`)

  const keepsLatest = systemTexts.at(-1) === systemTextOf(next) || isGuarded(plugin, agent)
  const keepsOldTexts = requests.modelOf(agent).systemText && !breaksPrefix(requests.planOf(agent))
  const superseded = !keepsOldTexts ? [] : keepsLatest ? systemTexts.slice(0, -1) : systemTexts
  const supersededTokens = estimateTokens(superseded.join('\n'))
  // Under the cache guard only a change of our settings leaves an old text. Without it the stock host leaves them too.
  const isOurs = needsGuard(settings.active())
  return [
    [
      messages.instructions,
      sum(theirs),
      sum(instructions.filter(({ name }) => !isOpening || name !== 'skill-catalog')),
    ],
    [messages.supersededText, isOurs ? 0 : supersededTokens, supersededTokens],
  ]
}

function facts({ ctx, settings, requests }: Plugin, agent: Agent): Block {
  const { lazy, toolDiet, sectionDiet, sections, prompt, persona } = settings.chosen()
  const { deferred, addsTools } = requests.planOf(agent)
  const scoped = (scope: Scope) => (covers(ctx, scope, agent) ? messages.onFor : messages.onForOthers)(scope.join(', '))
  const diets = [...(toolDiet ? [messages.toolDiet] : []), ...(sectionDiet ? [messages.sectionDiet] : [])]
  const way = addsTools ? messages.joinList : messages.throughGateway

  const rows: [Text, Text | false][] = [
    [messages.lazyTools, lazy.enabled ? messages.lazyState(lazy.mode, deferred.size, way) : messages.off],
    [messages.diets, diets.length > 0 ? joinText(diets, ', ') : messages.off],
    [messages.sectionRules, sections.length > 0 && String(sections.length)],
    [messages.promptLayer, (prompt.text !== '' || prompt.file !== '') && scoped(prompt.scope)],
    [
      messages.persona,
      persona.text !== '' && joinText([scoped(persona.scope), ctx.get('leanAnchor') ? messages.winsOverAnchor : '']),
    ],
  ]
  return { kind: 'facts', rows: rows.flatMap(([label, value]) => (value ? [[label, value] as [Text, Text]] : [])) }
}

function warnings(plugin: Plugin, agent: Agent, stock: Request): Block[] {
  const { ctx, settings, requests, host } = plugin
  const { suspended, sections, prompt, persona, toolDiet, sectionDiet } = settings.chosen()
  const { notLazy, resident } = requests.planOf(agent)
  const problem = settings.store.problem()
  const editsText = sections.length > 0 || [prompt.text, prompt.file, persona.text].some(Boolean)
  const overruled = settings.row.sections.filter(
    (rule) => !sections.some((applied) => isDeepStrictEqual(applied, rule)),
  )
  const whole = [
    ...resident.filter(
      (tool) => toolDiet && notLazy !== 'codeMode' && shorten(tool) === tool && !KNOWN_TOOLS[tool.name]?.usage,
    ),
    ...stock.sections.filter((part) => sectionDiet && part.text && part.name in KNOWN_SECTIONS && !shortSection(part)),
  ]
  const texts = [
    problem && messages.settingsIgnored(problem),
    suspended && messages.suspended,
    overruled.length > 0 && messages.rowRulesReplaced(some(overruled.map(({ name }) => name))),
    notLazy && messages[notLazy],
    isSealed(stock) && editsText && messages.sealed,
    ctx.get('leanAnchor')?.isOpening(agent) && messages.openingIsSmaller,
  ]
  return [
    ...texts.flatMap((text) => (text ? warning(text) : [])),
    ...policyWarnings(sections),
    ...fileWarnings(plugin, agent, prompt.file),
    ...cloneWarnings(plugin),
    ...host.warnings(),
    ...(whole.length > 0 && !suspended ? [muted(messages.sentWhole(some(whole.map(({ name }) => name))))] : []),
  ]
}
