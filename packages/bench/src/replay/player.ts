import { mkdirSync } from 'node:fs'
import { join, posix } from 'node:path'
import {
  boot,
  defaultModel,
  disposeSessions,
  fiveServers,
  type ModelKind,
  type ModelRequest,
  probe,
  rebuildResults,
  type Reply,
  type Rig,
  toolNames,
  trackSessions,
} from '@dsh-lean/testkit'
import { type Bill, Meter, sumOf } from './meter.ts'
import type { Call, Recording, Step, Turn } from './recording.ts'
import type { Cue } from './stand-in.ts'

export interface Arm {
  plugins: ('max-compact' | 'result-trim')[]
  servers: boolean
  model: ModelKind
}

export interface Played {
  bill: Bill
  /** The result of each recorded call, rebuilt from what the model was sent, and with the recording's paths. */
  results: string[]
}

export interface Player extends AsyncDisposable {
  play(recording: Recording): Promise<Played>
}

/** These take time and add nothing that a model reads. */
const SLOW_ROWS = [
  'session-log-deepseek',
  'session-checkpoint-policy',
  'session-projection-cache',
  'workspace-changes',
  'plugin-package-inventory-deepseek',
]
/** Counting tokens can hold this process up for longer than the host waits for a heartbeat. */
const PATIENT = { 'typert-gateway': { websocketHeartbeatIntervalMs: 600_000 } }
/** A host keeps every session in memory, and so is made to drop them after this many steps. */
const STEPS_KEPT = 500

export async function startPlayer({ plugins, servers, model }: Arm): Promise<Player> {
  const standIn = { id: 'replay', name: new URL('stand-in.ts', import.meta.url) }
  const rows = [standIn, probe, ...(servers ? fiveServers() : [])]
  const rig = await boot({ plugins, rows, disable: SLOW_ROWS, config: { ...defaultModel(model), ...PATIENT } })
  try {
    if (plugins.includes('max-compact')) await (await rig.open()).command('/mc on')
    await trackSessions(rig)
  } catch (error) {
    await rig.stop()
    throw error
  }
  let steps = 0
  return {
    async play({ cwd, conversations }) {
      const played: Played[] = []
      for (const turns of conversations) played.push(await playConversation(rig, cwd, turns))
      const bill = sumOf(played.map((one) => one.bill))
      if ((steps += bill.requests) > STEPS_KEPT) steps = await disposeSessions(rig).then(() => 0)
      return { bill, results: played.flatMap(({ results }) => results) }
    },
    [Symbol.asyncDispose]: () => rig.stop(),
  }
}

/** Puts the recorded machine's whole file tree inside the temporary workspace, and takes it out again for counting. */
function mount({ home, host }: Rig, cwd: string) {
  const slashed = (path: string) => path.replaceAll('\\', '/').replace(/^(\w):/, '/$1')
  // `resolve` ends at the root however many `..` a path has.
  const inside = (path: string) => join(home.workspace, posix.resolve('/', slashed(cwd), slashed(path)))
  const folder = inside('.')
  const move = (_: string, value: unknown) =>
    typeof value === 'string' && cwd.length > 1 ? value.replaceAll(cwd, folder) : value
  return {
    folder,
    moved: (call: Call): Call => {
      const moved = JSON.parse(JSON.stringify(call), move) as Call
      if (moved.outcome.kind !== 'file') return moved
      // The recorded window is what counts, also where the recorded arguments are ones that the host refuses.
      const { first, lines } = moved.outcome
      const limit = call.args.limit === undefined ? undefined : Math.max(1, lines.length)
      const offset = call.args.offset === undefined ? undefined : first
      return { ...moved, args: { file_path: inside(String(call.args.file_path)), offset, limit } }
    },
    asRecorded: (text: string) =>
      text
        .replaceAll(home.workspace, '')
        .replaceAll(home.root, '/home')
        .replaceAll(`127.0.0.1:${host.port}`, '127.0.0.1:3080')
        .replace(/dsh-spill-[\w-]+\S*/g, 'spilled.txt'),
  }
}

async function playConversation(rig: Rig, cwd: string, turns: Turn[]): Promise<Played> {
  const { folder, moved, asRecorded } = mount(rig, cwd)
  const cue = (payload: Cue) => rig.host.api.rpc('replay/cue', payload)
  mkdirSync(folder, { recursive: true })
  const session = await rig.open({ cwd: folder })
  const tools = new Set(turns.flatMap(({ steps }) => steps.flatMap(({ calls }) => calls.map(({ tool }) => tool))))
  await cue({ sessionId: session.id, tools: [...tools] })

  const meter = new Meter(asRecorded)
  const bills: Bill[] = []
  const searched = new Set<string>()
  /** For each result in the history, whether it answers a recorded call. */
  const isRecorded: boolean[] = []

  async function replyTo(request: ModelRequest, steps: Step[]): Promise<Reply> {
    // The host's model keeps each request, and a long session's would fill the memory.
    rig.model.requests.length = 0
    const [step] = steps
    // The user broke in here. The host needs a last reply, which neither arm pays for.
    if (!step) return '.'
    const unknown = new Set(
      step.calls.map(({ tool }) => tool).filter((tool) => !searched.has(tool) && needsSearch(tool, request)),
    )
    const isSearch = unknown.size > 0
    const calls = isSearch ? [] : (steps.shift() as Step).calls.map(moved)
    await cue({ calls })
    for (const tool of unknown) searched.add(tool)

    const sent = isSearch
      ? [...unknown].map((query) => ({ tool: 'mc_discover', args: { query } }))
      : calls.map(({ tool, args }) =>
          isDeferred(tool, request) ? { tool: 'mc_call', args: { name: tool, arguments: args } } : { tool, args },
        )
    const { think, say } = isSearch ? { think: '', say: '' } : step
    const text = [think, say, ...sent.map(({ tool, args }) => `${tool} ${JSON.stringify(args)}`)]
      .filter(Boolean)
      .join('\n')
    const bill = meter.charge(request, text)
    if (!step.isInherited) bills.push({ ...bill, searches: Number(isSearch) })
    isRecorded.push(...sent.map(() => !isSearch))
    return sent.length > 0 ? sent.map((call) => ({ ...call, think, say })) : text || '.'
  }

  let results: string[] = []
  for (const [index, { message, steps }] of turns.entries()) {
    const left = [...steps]
    const script = Array.from({ length: 2 * steps.length + 1 }, () => (request: ModelRequest) => replyTo(request, left))
    const { last } = await session.say(message, script)
    rig.model.on(message, [])
    if (left.length > 0) throw new Error(`the host ended turn ${index + 1} with ${left.length} steps to go`)
    if (index === turns.length - 1) results = rebuildResults(last.messages)
  }
  return { bill: sumOf(bills), results: results.filter((_, index) => isRecorded[index]).map(asRecorded) }
}

function isDeferred(tool: string, request: ModelRequest): boolean {
  const listed = toolNames(request)
  return listed.includes('mc_call') && !listed.includes(tool)
}

/** A model must look a deferred tool up once, unless the gateway's index spells out its arguments. */
function needsSearch(tool: string, request: ModelRequest): boolean {
  if (!isDeferred(tool, request)) return false
  const index = request.tools.map(({ description }) => description)
  return !index.some((text) => text.includes(`\n${tool}{`))
}
