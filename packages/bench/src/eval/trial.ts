// One trial: a task is played to the model on one arm, within the caps, and graded.
import { AssertionError } from 'node:assert'
import { randomUUID } from 'node:crypto'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { writeFiles } from '@dsh-lean/testkit'
import { type ArmHost, removeFolder } from './host/start.ts'
import {
  endpointFault,
  lacksUsage,
  type LogEvent,
  pendingFault,
  type Tally,
  tally,
  textOf,
  turnFailure,
  wasAnswered,
} from './log.ts'
import type { Ending } from './results.ts'
import { startOffice } from './tasks/office.ts'
import type { Files, Outcome, Reminder, Task } from './tasks/task.ts'

export interface Caps {
  maxSteps: number
  timeoutSeconds: number
  /** Whether the run's money is gone, with this much used by the trial. Absent where there is no spending cap. */
  isOverspent?(used: Tally): boolean
  signal?: AbortSignal
  /** Called as each request goes to the model. */
  onRequest?: () => void
}

interface Verdict {
  ending: Ending
  /** Why the task is not solved. */
  detail: string
}

export interface Played extends Verdict, Tally {
  log: LogEvent[]
}

/** How long a trial waits for a background job after its agents have finished. A server would run for ever. */
const JOB_WAIT_MS = 30_000
/** A subagent, a job or a goal wakes its agent a moment after it was seen idle. */
const WAKE_UP_MS = 1000
const MAX_FILE_BYTES = 1024 * 1024

export async function runTrial(host: ArmHost, task: Task, caps: Caps): Promise<Played> {
  const { root, userHome, dshHome, profile } = host.home
  await using cleanUp = new AsyncDisposableStack()

  // The path is in the first message, so no trial finds the history of another in the provider's cache.
  const folder = cleanUp.adopt(mkdtempSync(join(root, 'task-')), removeFolder)
  const workspace = join(folder, 'project')
  mkdirSync(workspace)
  writeFiles(workspace, task.files ?? {})
  if (task.skills) writeFiles(cleanUp.adopt(join(userHome, '.ponytail', 'skills'), removeFolder), task.skills)
  const office = task.usesOffice ? cleanUp.use(await startOffice()) : undefined

  const pluginData = join(dshHome, 'dsh-lean', profile, task.needs ?? 'none')
  const storedBefore = snapshot(pluginData, pluginData)
  const session = await host.openSession(workspace)
  await host.supervisor.open({ sessionId: session, mcpUrl: office?.url })

  const log: LogEvent[] = []
  const turns: Outcome['turns'] = []
  const deadline = Date.now() + caps.timeoutSeconds * 1000

  async function say(text: string): Promise<Verdict | undefined> {
    const [before, start] = [snapshot(folder, workspace), log.length]
    const content = [{ type: 'text', text }]
    await host.call('session/prompt', { sessionId: session, requestId: randomUUID(), mode: 'queue', content })
    const plans: string[] = []
    let mayWake = false
    for (let lastBusy = Date.now(), lastJob = 0; ;) {
      const { events, isAsking, isRunning, hasJobs, ...progress } = await host.supervisor.poll()
      log.push(...events)
      plans.push(...progress.plans)
      const stop = reasonToStop(log, caps, {
        isAsking,
        isLate: Date.now() > deadline + (isRunning ? 0 : 2 * WAKE_UP_MS),
      })
      if (stop) return stop
      if (isAsking) caps.onRequest?.()

      const now = Date.now()
      mayWake ||= events.some((event) => event.session !== session || event.type.startsWith('goal/'))
      if (isRunning || isAsking || !log.slice(start).some(({ type }) => type === 'turn/end')) lastBusy = now
      else if (hasJobs && now < Math.min(lastBusy + JOB_WAIT_MS, deadline)) lastJob = now
      else if (now >= Math.max(mayWake ? lastBusy : 0, lastJob) + WAKE_UP_MS) break
    }
    const replies = log.slice(start).filter((event) => event.session === session && event.type === 'assistant/message')
    const reply = replies.map(({ data }) => textOf(data.message?.content)).join('\n')
    turns.push({ reply, plans, changed: changedPaths(before, snapshot(folder, workspace)) })
    return failedTurn(task, log, session)
  }

  async function converse(): Promise<Verdict | undefined> {
    for (const move of task.user) {
      if (typeof move !== 'string') writeFiles(workspace, move)
      else if (move.startsWith('/')) await host.command(session, move)
      else {
        const stop = await say(move)
        if (stop) return stop
      }
    }
    return undefined
  }

  let stop: Verdict | undefined
  try {
    stop = await converse()
    const reminders = await host.call<Reminder[]>('schedule/list', { sessionId: session })
    log.push(...(await host.supervisor.close()))
    stop ??= await grade(task, {
      turns,
      reply: turns.at(-1)?.reply ?? '',
      files: snapshot(folder, workspace),
      stored: Object.entries(snapshot(pluginData, pluginData)).flatMap(([path, text]) =>
        path in storedBefore ? [] : text,
      ),
      reminders,
      officeChanges: office?.changes() ?? [],
      log: log.filter((event) => event.session === session),
      async check(code) {
        const message = await host.runConfined(`import assert from 'node:assert/strict'\n${code}`, workspace)
        if (message) throw new AssertionError({ message })
      },
    })
  } catch (error) {
    // What was spent must reach the results even if the host has gone, as it does at Ctrl-C.
    stop = { ending: 'host-failure', detail: String(error) }
  }
  if (caps.signal?.aborted) stop = { ending: 'interrupted', detail: '' }

  // A reply that was under way shows in the log only now.
  if (stop.ending === 'time-out') stop = lateEndpoint(log, caps) ?? stop

  const used = tally(log)
  // The step that meets the cap has begun in the log, but is never sent.
  return { ...stop, ...used, steps: Math.min(used.steps, caps.maxSteps), log }
}

function reasonToStop(log: LogEvent[], caps: Caps, { isAsking, isLate }: Record<string, boolean>): Verdict | undefined {
  if (caps.signal?.aborted) return { ending: 'interrupted', detail: '' }
  const fault = endpointFault(log)
  if (fault) return { ending: 'endpoint-failure', detail: `${fault.message} (${fault.code})` }
  if (caps.isOverspent && lacksUsage(log)) {
    return { ending: 'endpoint-failure', detail: 'it reports no token usage, so the spending cap cannot be kept' }
  }
  if (isLate) return { ending: 'time-out', detail: `not finished after ${caps.timeoutSeconds} s` }
  if (!isAsking) return undefined
  const used = tally(log)
  if (used.steps > caps.maxSteps) return { ending: 'step-cap', detail: `not finished after ${caps.maxSteps} steps` }
  return caps.isOverspent?.(used) ? { ending: 'spending-cap', detail: '' } : undefined
}

/** A time-out is the endpoint's doing if the host was still retrying it, or if it never sent anything. */
function lateEndpoint(log: LogEvent[], { timeoutSeconds }: Caps): Verdict | undefined {
  const silence = `it sent nothing in ${timeoutSeconds} s; a slow one needs a longer --timeout`
  const detail = pendingFault(log)?.message ?? (wasAnswered(log) ? undefined : silence)
  return detail === undefined ? undefined : { ending: 'endpoint-failure', detail }
}

function failedTurn(task: Task, log: LogEvent[], session: string): Verdict | undefined {
  const failure = turnFailure(log, session)
  if (!failure) return undefined
  const { code, message: detail } = failure
  if (code === 'CONTEXT_WINDOW_EXCEEDED') return { ending: 'context-full', detail }
  if (code !== 'INVALID_REQUEST' || wasAnswered(log)) return { ending: 'error', detail }
  // Some endpoints limit the number of tools. If an ordinary first request is refused, every other one will be too.
  return { ending: task.usesOffice ? 'refused' : 'endpoint-failure', detail }
}

async function grade(task: Task, outcome: Outcome): Promise<Verdict> {
  try {
    await task.grade(outcome)
    return { ending: 'solved', detail: '' }
  } catch (error) {
    if (!(error instanceof AssertionError)) throw error
    return { ending: 'wrong', detail: error.message.replace(/\s+/g, ' ').slice(0, 300) }
  }
}

/** The text of each small, regular file below `folder`, by its path from `base`. Links and pipes are never opened. */
function snapshot(folder: string, base: string): Files {
  if (!statSync(folder, { throwIfNoEntry: false })) return {}
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry): [string, string][] => {
    const path = join(folder, entry.name)
    try {
      if (entry.isDirectory()) return Object.entries(snapshot(path, base))
      const isReadable = entry.isFile() && statSync(path).size <= MAX_FILE_BYTES
      return [[relative(base, path), isReadable ? readFileSync(path, 'utf8') : '']]
    } catch {
      // The model may have taken away the permission, or a job of its own may have removed the file.
      return []
    }
  })
  return Object.fromEntries(entries)
}

function changedPaths(before: Files, after: Files): string[] {
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path])
}
