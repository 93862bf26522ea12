// A run's folder: results.json, from which it resumes, and the transcripts.
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { causeOf, writeAtomic } from '@dsh-lean/core/internal'
import { lock } from 'proper-lockfile'
import { z } from 'zod'
import { type Block, type LogEvent, textOf } from './log.ts'

/** The model had its chance. Of these, only `solved` is a success. */
const GRADED = ['solved', 'wrong', 'error', 'context-full', 'step-cap', 'time-out'] as const
/** These stop the run. The trial's cost counts towards the cap, and the trial is run again on resuming. */
const CUT_SHORT = ['interrupted', 'spending-cap', 'endpoint-failure', 'host-failure'] as const

/** `refused` is a first request with the MCP server's tools, which the endpoint would not take. */
const Ending = z.enum([...GRADED, 'refused', ...CUT_SHORT])
export type Ending = z.output<typeof Ending>

const Tokens = z.object({ hit: z.number(), miss: z.number(), output: z.number() })

const Trial = z.object({
  task: z.string(),
  arm: z.string(),
  repeat: z.int(),
  ending: Ending,
  detail: z.string(),
  steps: z.int(),
  calls: z.int(),
  failedCalls: z.int(),
  tokens: Tokens,
  warmHits: z.number(),
  unmetered: z.object({ replies: z.int(), tokens: Tokens }),
})
export type Trial = z.output<typeof Trial>

const Stored = z.object({ version: z.literal(1), setup: z.record(z.string(), z.json()), trials: z.array(Trial) })

export const isGraded = ({ ending }: Trial): boolean => (GRADED as readonly Ending[]).includes(ending)
export const isCutShort = ({ ending }: Trial): boolean => (CUT_SHORT as readonly Ending[]).includes(ending)

export interface Results extends AsyncDisposable {
  trials: readonly Trial[]
  add(trial: Trial, log: LogEvent[]): Promise<void>
}

/** Opens the run in `folder`, or begins it. `setup` is all that must stay the same for its trials to be comparable. */
export async function openResults(folder: string, setup: Record<string, unknown>): Promise<Results> {
  const path = join(folder, 'results.json')
  mkdirSync(folder, { recursive: true })
  await using cleanUp = new AsyncDisposableStack()
  // After a crash the lock goes stale in ten seconds, which the retries outlast.
  const retries = { retries: 12, factor: 1 }
  // A machine that slept has missed the lock's renewal, which is no reason to end the run.
  const unlock = await lock(path, { realpath: false, retries, onCompromised() {} }).catch((cause: unknown) => {
    throw new Error(`${folder} cannot be used: ${causeOf(cause)}. Is another evaluation running there?`)
  })
  cleanUp.defer(() => unlock().catch(() => {}))

  const stored = existsSync(path) ? read(path) : undefined
  const trials = stored?.trials ?? []
  // A run that never reached the model has nothing to protect, so a mistyped setting can simply be corrected.
  if (stored && trials.some((trial) => !isCutShort(trial) || trial.tokens.output > 0)) {
    const [was, is] = [stored.setup, JSON.parse(JSON.stringify(setup)) as typeof setup]
    const changes = Object.keys({ ...was, ...is })
      .filter((key) => !isDeepStrictEqual(was[key], is[key]))
      .map(
        (key) =>
          `${key} was ${JSON.stringify(was[key]) ?? 'not set'} and is now ${JSON.stringify(is[key]) ?? 'not set'}`,
      )
    if (changes.length > 0) {
      throw new Error(`The run in ${folder} cannot be resumed: ${changes.join('; ')}. Name a new folder with --out.`)
    }
  }

  const owned = cleanUp.move()
  return {
    trials,
    async add(trial, log) {
      const suffix = isCutShort(trial) ? `.cut-short-${trials.length + 1}` : ''
      const name = join(folder, 'transcripts', `${trial.task}.${trial.arm}.${trial.repeat}${suffix}`)
      await writeAtomic(`${name}.jsonl`, log.map((event) => `${JSON.stringify(event)}\n`).join(''))
      await writeAtomic(`${name}.txt`, transcriptOf(trial, log))
      trials.push(trial)
      await writeAtomic(path, `${JSON.stringify({ version: 1, setup, trials }, null, 2)}\n`)
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  }
}

function read(path: string): z.output<typeof Stored> {
  try {
    return Stored.parse(JSON.parse(readFileSync(path, 'utf8')))
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : causeOf(error)
    throw new Error(`${path} cannot be read, and was left as it is. Name a new folder with --out.\n${cause}`)
  }
}

/** The conversation, for a person to read. */
function transcriptOf({ task, arm, repeat, ending, detail }: Trial, log: LogEvent[]): string {
  const sessions = [...new Set(log.map(({ session }) => session))]
  const show = ({ type, text = '', name, arguments: args }: Block) =>
    type === 'tool-call' ? `-> ${name} ${args}` : type === 'text' ? text : `(${type}) ${text}`

  function entry({ type, data }: LogEvent): [string, string] | undefined {
    if (type === 'user/message') return [data.source?.kind ?? 'user', textOf(data.content)]
    if (type === 'assistant/message') return ['model', data.message?.content.map(show).join('\n') ?? '']
    if (type === 'tool/result') return [data.message?.isError ? 'failed call' : 'result', textOf(data.message?.content)]
    if (type === 'turn/end') return ['end of turn', data.reason?.error?.message ?? data.reason?.kind ?? '']
    return undefined
  }

  const entries = log.flatMap((event) => {
    const [label, text] = entry(event) ?? []
    const agent = sessions.indexOf(event.session)
    return label ? `[${agent > 0 ? `subagent ${agent}: ` : ''}${label}]\n${text}` : []
  })
  return `${[`${task} on ${arm}, repeat ${repeat}: ${ending}\n${detail}`.trim(), ...entries].join('\n\n')}\n`
}
