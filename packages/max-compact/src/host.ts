// Every hook of the plugin, in the order in which a request meets them. The decisions are made in plan/ and gateway/.
import {
  type Agent,
  appendNote,
  type AssembleContext,
  assemblePrompt,
  callTool,
  contain,
  type Context,
  covers,
  hostHas,
  isInHistory,
  isRecord,
  isSubagent,
  isUnderAutoReview,
  lastSentTools,
  locate,
  logWarning,
  openNotes,
  openToolRegistry,
  type Prompt,
  rememberRecent,
  replaceCalls,
  resolveVariables,
  rewritePrompt,
  type Section,
  setText,
  type ToolDefinition,
  wholeSystemText,
  type ToolExecution,
  type ToolExecutionResult,
  watchFile,
  watchModel,
  workspaceOf,
} from '@dsh-lean/core/internal'
import type { Requests } from './commands/change.ts'
import { MAX_TEXT_LENGTH } from './config.ts'
import { holdBack, unwrap } from './gateway/call.ts'
import { discover } from './gateway/discover.ts'
import { type Toolbox } from './gateway/manuals.ts'
import { CALL_SCHEMA, discoverSchema } from './gateway/schemas.ts'
import { GUARD, PLUGIN } from './names.ts'
import { type GuardPlan, guardNote, isAlwaysNoted, planGuard } from './plan/guard.ts'
import { planNotes } from './plan/notes.ts'
import { LAYER_SECTION, planSections, type SectionPlan } from './plan/sections.ts'
import { breaksPrefix, planTools, type ToolPlan } from './plan/tools.ts'
import { projectSeen, READ_FIRST, type Seen } from './session.ts'
import { needsGuard, type Settings, type SettingsFile } from './settings.ts'
import { CALL, DISCOVER } from './tool-names.ts'

/** On a host that lacks one of these, the tools are listed as the stock host lists them. */
export const TOOL_NEEDS = [
  'sessionState',
  'promptText',
  'toolProvider',
  'toolList',
  'toolMask',
  'toolDefinition',
  'toolCall',
] as const

/** Marks an assembly that this plugin leaves alone, to compare with. */
const STOCK = 'maxCompactStock'
const isStock = (context: AssembleContext) => STOCK in context
/** Past the last order that any host uses. */
const LAST = 1_000_000

const NOTHING_SEEN: Seen = {
  lastTools: [],
  activated: [],
  canRead: () => false,
  wasTold: () => false,
  inputTokens: 0,
}
const NO_TOOLS = { inherited: new Map(), own: new Map() }

type PlanOf = (agent: Agent) => ToolPlan & Toolbox

export function mountHooks(ctx: Context, settings: SettingsFile): Requests {
  const registry = openToolRegistry(ctx, PLUGIN)
  const seenBy = projectSeen(ctx)
  const sectionPlans = new WeakMap<Agent, SectionPlan>()
  const canPlanTools = () => hostHas(ctx, ...TOOL_NEEDS)

  // 1. The host assembles the prompt. We learn which model it is for, and shorten its tools and then its text.
  const modelOf = watchModel(ctx)

  const planOf: PlanOf = (agent) => {
    const facts = {
      takesAddedTools: modelOf(agent).tools,
      underAutoReview: isUnderAutoReview(ctx, agent),
      canHideOwnTools: registry.canHideOwnTools(),
    }
    const plan = canPlanTools()
      ? planTools(registry.catalog(agent), settings.active(), seenBy(agent), facts)
      : planTools(NO_TOOLS, undefined, NOTHING_SEEN, facts)
    const guidance = sectionPlans.get(agent)?.guidance ?? []
    return { ...plan, guidanceOf: (name) => guidance.filter(({ tools }) => tools.has(name)).map(({ text }) => text) }
  }

  const gateway = mountGateway(ctx, planOf)
  if (canPlanTools()) {
    registry.declare({
      // Another host may have changed the settings, so the gateway follows them at each assembly.
      prepare() {
        const { lazy, toolDiet } = settings.active() ?? {}
        return gateway.offer(lazy?.enabled ? [DISCOVER, CALL] : toolDiet ? [DISCOVER] : [])
      },
      choose: (agent, context) => (isStock(context) ? undefined : planOf(agent).listing),
    })
  }

  const watchLayerFile = rememberRecent(16, (path: string) => watchFile(path, MAX_TEXT_LENGTH, (text) => text.trim()))
  const warnOnce = rememberRecent(16, (problem: string) => logWarning(ctx, `prompt file left out: ${problem}`))
  const layerFile: Requests['layerFile'] = (agent, file) => {
    if (file === '') return {}
    const path = locate(workspaceOf(agent), file)
    const { value, problem = `${path}: no such file` } = watchLayerFile(path)()
    return value === undefined ? { problem } : { value }
  }

  if (hostHas(ctx, 'promptText')) ctx.systemPrompt.section({ name: LAYER_SECTION, order: LAST, text: '' })
  rewritePrompt(ctx, 'late', (prompt, agent, context) => {
    const active = settings.active()
    if (!active || isStock(context)) return
    const isIn = (scope: string[]) => covers(ctx, scope, agent)
    const getsLayer = isIn(active.prompt.scope) && !ctx.get('leanAnchor')?.isOpening(agent)
    const { value, problem } = layerFile(agent, getsLayer ? active.prompt.file : '')
    if (problem) warnOnce(problem)
    const layer = getsLayer ? [active.prompt.text, value].filter(Boolean).join('\n\n') : ''
    const tools = active.lazy.enabled ? planOf(agent) : { tools: NO_TOOLS.own, deferred: NO_TOOLS.own }

    const plan = planSections(readable(prompt, prompt.sections), active, tools, { isIn, layer })
    sectionPlans.set(agent, plan)
    for (const section of prompt.sections) {
      const text = plan.texts.get(section.name)
      if (text !== undefined) setText(prompt, section, text)
    }
    // Another plugin's rewrite may have appended a section after the layer.
    prompt.sections.sort((a, b) => Number(a.name === LAYER_SECTION) - Number(b.name === LAYER_SECTION))
  })

  mountGuard(ctx, settings)

  // 2. Before the step, notes tell the model what the prefix cannot.
  openNotes(
    ctx,
    PLUGIN,
    ({ agent, entering: messages }) => {
      if (!gateway.isOffered(CALL)) return []
      const policy = sectionPlans.get(agent)?.policy ?? ''
      return planNotes(planOf(agent), { messages, policy, isSubagent: isSubagent(agent) })
    },
    'late',
  )

  // When our change of the tools misses the cache anyway, the superseded system texts can go at no further cost.
  ctx.on('agent/pre-step', async ({ agent }, next) => {
    const decision = await next()
    const isInvolved = gateway.isOffered(DISCOVER) || lastSentTools(agent).some(({ name }) => name === DISCOVER)
    const startsAfresh = isInvolved && modelOf(agent).systemText && contain(ctx, () => breaksPrefix(planOf(agent)))
    return decision.kind === 'enter' && startsAfresh ? { ...decision, startsRequestSeries: true } : decision
  })

  // 3. The reply streams in. Each `mc_call` becomes the call that it wraps, so the log, the cards, approvals, guards and
  //    plan review all meet the real tool.
  replaceCalls(ctx, CALL, (agent, json) => {
    const call = gateway.isOffered(CALL) ? unwrap(json, planOf(agent).tools) : undefined
    return call && 'name' in call ? { name: call.name, arguments: JSON.stringify(call.arguments) } : undefined
  })

  // 4. A call is about to run. This is first in line, so that nobody is asked to approve one that is then held back.
  ctx.on(
    'tools/pre-execute',
    async ({ agent, name, arguments: input, parent }, next) => {
      const plan = agent && !parent && gateway.isOffered(CALL) ? contain(ctx, () => planOf(agent)) : undefined
      const held = plan && (await holdBack(plan, name, input))
      if (!held) return next()
      const info = { name: 'ReadFirst', code: READ_FIRST, reason: held.topics.join('\n') }
      return { kind: 'deny', reason: held.lines.join('\n'), info }
    },
    { prepend: true },
  )

  return {
    planOf,
    modelOf,
    layerFile,
    async assemble(agent, as) {
      const assembly = await assemblePrompt(ctx, agent, as === 'stock' ? { [STOCK]: true } : {})
      const [sections, contexts] = [readable(assembly, assembly.sections), readable(assembly, assembly.contexts)]
      return { tools: assembly.tools, sections, contexts }
    },
  }
}

/** Between 1 and 2, the cache guard keeps the system text as it was sent, and has a note tell what has changed. */
function mountGuard(ctx: Context, settings: SettingsFile): void {
  const latest = new WeakMap<Agent, { plan: GuardPlan; basis: unknown[] }>()
  const attempts = new WeakMap<Agent, string>()
  const topicsOf = (agent: Agent) =>
    notesOf(agent).flatMap(({ seq, topics }) => (isInHistory(agent, seq) ? topics : []))
  const noteFor = (agent: Agent) => guardNote(latest.get(agent)?.plan ?? { added: [], withdrawn: [] }, topicsOf(agent))

  /** A change to one of these is the user's own, or costs the cache anyway, so it goes into the system text itself. */
  function basisOf(agent: Agent, prompt: Prompt, active: Settings): unknown[] {
    const layer = readable(prompt, prompt.sections).find(({ name }) => name === LAYER_SECTION)?.text
    return [active, layer, prompt.variables.model, ctx.get('leanAnchor')?.isOpening(agent)]
  }

  rewritePrompt(ctx, 'late', (prompt, agent, { signal }) => {
    // Only the assembly of a step has a signal. Commands assemble a prompt to look at its sections.
    if (!signal) return
    const [active, last] = [settings.active(), latest.get(agent)]
    latest.delete(agent)
    if (!active || !needsGuard(active) || !hostHas(ctx, 'sessionState')) return

    const [system, basis] = [wholeSystemText(agent), basisOf(agent, prompt, active)]
    // The texts differ if a preset or another plugin has the last word on the system text.
    const isSame = last?.plan.system === system && basis.every((part, index) => part === last?.basis[index])
    const sent = { system, topics: topicsOf(agent), basis: last ? (isSame ? 'same' : 'new') : 'unknown' } as const
    const plan = planGuard(readable(prompt, prompt.sections), sent)
    for (const section of prompt.sections) {
      if (plan.isHeld) setText(prompt, section, section.name === LAYER_SECTION ? plan.system : '')
      else if (isAlwaysNoted(section)) section.text = ''
    }
    latest.set(agent, { plan, basis })
  })

  const notesOf = openNotes(ctx, GUARD, ({ agent }) => [noteFor(agent) ?? []].flat(), 'late')

  // When a request overflows, the host compacts the history and tries again with no new step, and so with no new notes.
  ctx.on('agent/request', ({ agent, turn, step }, next) => {
    const note = attempts.get(agent) === `${turn} ${step}` && latest.has(agent) && contain(ctx, () => noteFor(agent))
    if (note) appendNote(agent, GUARD, note)
    attempts.set(agent, `${turn} ${step}`)
    return next()
  })
}

/** Sections or contexts as the model will read them. */
function readable(prompt: Prompt, parts: (Section & { interpolate?: boolean })[]): Section[] {
  return parts.map(({ name, text, interpolate }) => ({
    name,
    text: interpolate === false ? text : resolveVariables(prompt, text),
  }))
}

/** 5. The gateway's own tools run. They are registered only while a setting needs them. */
function mountGateway(ctx: Context, planOf: PlanOf) {
  const registered = new Map<string, () => void>()
  const outcomes = new WeakMap<object, ToolExecutionResult>()

  function planFor({ agent }: Pick<ToolExecution, 'agent'>) {
    if (!agent) throw new Error('this tool needs an agent')
    return planOf(agent)
  }

  /** Both tools answer with their content and their `meta`. */
  const output: ToolDefinition['output'] = {
    schema: { type: 'object' },
    render: (_, value) => (value as never as ToolExecutionResult).content,
    presentationMeta: (_, value) => (value as never as ToolExecutionResult).meta ?? null,
  }

  const search: ToolDefinition = {
    ...discoverSchema(),
    output,
    isConcurrencySafe: () => true,
    async execute(input, exec) {
      if (!isRecord(input) || typeof input.query !== 'string') throw new Error('expected {"query":"<words or names>"}')
      const { text, meta } = await discover(planFor(exec), input.query)
      return { content: [{ type: 'text', text }], meta }
    },
  }

  // A well-formed call gets here only where the reply could not be rewritten, as when another tool makes it.
  const call: ToolDefinition = {
    ...CALL_SCHEMA,
    output,
    async execute(input, exec) {
      const real = unwrap(input, planFor(exec).tools)
      if ('problem' in real) throw new Error(real.problem)
      const outcome = await callTool(ctx, exec, real)
      outcomes.set(exec, outcome)
      if (outcome.isError) throw new Error(outcome.error.message)
      for (const context of outcome.additionalContexts ?? []) exec.deferContext(context)
      if (outcome.concludesTurn) exec.concludeTurn()
      return { content: outcome.content, meta: outcome.meta ?? null }
    },
  }

  // A thrown error keeps only its message; the real failure also has content, a code and contexts.
  ctx.on('tools/execute', async (exec, next) => {
    const [result, outcome] = [await next(), outcomes.get(exec)]
    return outcome?.isError ? outcome : result
  })
  // Other hooks have seen the real call's result, and must not count or change it twice.
  ctx.on('tools/post-execute', async (exec, _, next) => (outcomes.has(exec) ? { kind: 'accept' } : next()), {
    prepend: true,
  })

  return {
    isOffered: (name: string) => registered.has(name),
    offer(names: string[]): string[] {
      for (const tool of [search, call]) {
        if (names.includes(tool.name) === registered.has(tool.name)) continue
        registered.get(tool.name)?.()
        if (!registered.delete(tool.name)) registered.set(tool.name, ctx.tools.register(tool))
      }
      return names
    },
  }
}
