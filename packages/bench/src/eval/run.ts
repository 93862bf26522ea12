// A whole run: the trials that its folder still lacks, one at a time, and then the report.
import { join } from 'node:path'
import { costOf, DEEPSEEK_PRICES, PRICES_DATE, writeAtomic } from '@dsh-lean/core/internal'
import { DSH_VERSION, installHost } from '@dsh-lean/testkit'
import { type Arm, digestOf } from './arms.ts'
import { startRelay } from './endpoint.ts'
import { type ArmHost, startArm } from './host/start.ts'
import { type Tally, totalOf } from './log.ts'
import type { Options } from './options.ts'
import { report, usd, whole } from './report.ts'
import { isCutShort, openResults, type Trial } from './results.ts'
import { sum } from './stats.ts'
import type { Task } from './tasks/task.ts'
import { runTrial } from './trial.ts'

interface Planned {
  task: Task
  arm: Arm
  repeat: number
}

/** The arms of a task run back to back, and take turns to go first, so that drift at the endpoint favours none. */
export function schedule(tasks: Task[], arms: Arm[], repeats: number): Planned[] {
  return Array.from({ length: repeats }, (_, round) =>
    tasks.flatMap((task, index) => {
      const able = arms.filter(({ plugins }) => !task.needs || plugins.includes(task.needs))
      const first = (index + round) % able.length
      return [...able.slice(first), ...able.slice(0, first)].map((arm) => ({ task, arm, repeat: round + 1 }))
    }),
  ).flat()
}

/** Shows a line that the next one replaces, where the output is a terminal. */
function showStatus(status: string): void {
  if (!process.stdout.isTTY) return
  process.stdout.clearLine(0)
  process.stdout.write(`${status}\r`)
}

function print(text: string): void {
  showStatus('')
  console.log(text)
}

/** Returns why the run stopped before its end, if it did. */
export async function runEvaluation(options: Options, signal: AbortSignal): Promise<string | undefined> {
  const { endpoint, prices, spendingCap, maxSteps, timeoutSeconds, arms, chosenArms, tasks, out } = options
  const planned = schedule(tasks, chosenArms, options.repeats)
  if (planned.length === 0) throw new Error(`These tasks need ${tasks[0]?.needs}, which none of the chosen arms has.`)

  const mix = Object.fromEntries(arms.map(({ name, plugins }) => [name, plugins]))
  const setup = {
    ...endpoint,
    mix,
    maxSteps,
    timeoutSeconds,
    host: DSH_VERSION,
    'the code of plugins and tasks': digestOf(arms),
  }
  await using results = await openResults(out, setup)
  const isDone = ({ task, arm, repeat }: Planned) =>
    results.trials.some(
      (trial) => trial.task === task.id && trial.arm === arm.name && trial.repeat === repeat && !isCutShort(trial),
    )
  const pending = planned.filter((trial) => !isDone(trial))

  const spent = () => (prices ? sum(results.trials.map(({ tokens }) => costOf(tokens, prices))) : 0)
  const isOverspent =
    prices &&
    spendingCap &&
    ((...current: Tally[]) => {
      const costs = [...results.trials, ...current].map(
        (used) => costOf(used.tokens, prices) + costOf(used.unmetered.tokens, prices),
      )
      return sum(costs) * spendingCap.factor >= spendingCap.usd
    })

  const heading = headingOf(options)
  print(`${heading}\nTrials to run: ${pending.length} of ${planned.length}. Results and transcripts go to ${out}.\n`)

  async function runPending(): Promise<string | undefined> {
    using relay = await startRelay(endpoint.baseUrl, options.key)
    await using running = new AsyncDisposableStack()
    const hosts = new Map<Arm, ArmHost>()
    for (const [index, { task, arm, repeat }] of pending.entries()) {
      if (signal.aborted) return STOPS.interrupted
      if (isOverspent?.()) return STOPS['spending-cap']
      // Every host starts before the first trial, so that no money is spent on a run that cannot be finished.
      for (const needed of new Set(pending.map((trial) => trial.arm)).difference(hosts)) {
        await installHost()
        showStatus(`Starting the host for ${needed.name}`)
        hosts.set(needed, running.use(await startArm(needed, endpoint, relay)))
      }
      const label = `[${planned.length - pending.length + index + 1}/${planned.length}] ${task.id} on ${arm.name} #${repeat}`
      let requests = 0
      const onRequest = () => showStatus(`${label}: request ${(requests += 1)}`)
      const caps = { maxSteps, timeoutSeconds, isOverspent, signal, onRequest }
      const { log, ...played } = await runTrial(hosts.get(arm) as ArmHost, task, caps)
      const trial: Trial = { task: task.id, arm: arm.name, repeat, ...played }
      await results.add(trial, log)

      const figures = `steps ${trial.steps}, tokens ${whole(totalOf(trial.tokens))}${prices ? `, ${usd(spent())} so far` : ''}`
      print(`${label}: ${trial.ending} (${figures})`)
      if (isCutShort(trial)) return `${STOPS[trial.ending]} ${trial.detail}`.trim()
    }
    return undefined
  }

  const stop = await runPending().catch((error: unknown) =>
    signal.aborted ? STOPS.interrupted : Promise.reject(error),
  )
  const finished = planned.filter(isDone).length
  const footer = `Trials finished: ${finished} of ${planned.length}.${prices ? ` Spent in this folder: ${usd(spent())}.` : ''}`
  const inScope = results.trials.filter(({ repeat }) => repeat <= options.repeats)
  const body = finished > 0 ? `${report(inScope, tasks, chosenArms, prices)}\n\n${footer}` : footer
  await writeAtomic(join(out, 'report.txt'), `${heading}\n\n${body}\n`)
  print(`\n${body}`)
  return stop
}

const STOPS: Partial<Record<Trial['ending'], string>> = {
  interrupted: 'The run was interrupted.',
  'spending-cap': 'The spending cap was reached. Raise --max-spend to go on.',
  'endpoint-failure': 'The endpoint failed, which is not counted against any arm:',
  'host-failure': 'The host failed, which is not counted against any arm:',
}

function headingOf({ endpoint, arms, prices, spendingCap, maxSteps, timeoutSeconds }: Options): string {
  const isOffPeak = spendingCap !== undefined && spendingCap.factor > 1
  const cap = spendingCap
    ? `${usd(spendingCap.usd, 2)} for the run${isOffPeak ? ', counted at peak prices' : ''}`
    : 'no spending cap'
  const source =
    prices === DEEPSEEK_PRICES[endpoint.model as keyof typeof DEEPSEEK_PRICES]
      ? `DeepSeek's off-peak prices of ${PRICES_DATE}`
      : 'Your prices'
  return [
    `${endpoint.model} at ${endpoint.baseUrl}, on DSH ${DSH_VERSION}`,
    ...arms.flatMap(({ name, plugins }) => (plugins.length > 0 ? `${name}: ${plugins.join(', ')}` : [])),
    `Caps: ${maxSteps} steps and ${timeoutSeconds} s for a trial; ${cap}.`,
    prices
      ? `${source}, in USD for a million tokens: ${prices.hit} a hit, ${prices.miss} a miss, ${prices.output} output.`
      : "This model's prices are unknown, so only tokens are reported. --prices gives them.",
  ].join('\n')
}
