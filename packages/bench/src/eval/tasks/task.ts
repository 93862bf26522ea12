// What a task is made of, and what its grader is shown.
import assert from 'node:assert/strict'
import type { LogEvent } from '../log.ts'
import type { OfficeChange } from './office.ts'

/** Text by path from the workspace. A path that starts with `../` is outside it, where the sandbox allows no write. */
export type Files = Record<string, string>

export interface Reminder {
  kind: string
  title: string
  prompt: string
  scheduledAt: string
  time?: string
  timeZone?: string
  weekdays?: number[]
}

export interface Outcome {
  /** For each message of the user: the model's words, the plans that it put up for review, and the files it changed. */
  turns: { reply: string; plans: string[]; changed: string[] }[]
  /** The model's words since the last message. */
  reply: string
  files: Files
  /** The text of each file that the plugin in `needs` stored during the trial. */
  stored: string[]
  reminders: Reminder[]
  officeChanges: OfficeChange[]
  /** The host's log of the main session. */
  log: LogEvent[]
  /** Runs an ES module in the workspace, confined and with `assert` in scope. It fails as an assertion does. */
  check: (code: string) => Promise<void>
}

export interface Task {
  id: string
  aim:
    | 'code'
    | 'built-in-tool'
    | 'mcp-tool'
    | 'missing-tool'
    | 're-read'
    | 'line-number'
    | 'plan-mode'
    | 'sandbox'
    | 'skill'
    | 'escalation'
  language: 'en' | 'zh'
  /** A plugin without which the task makes no sense. It then runs only on arms that have it, and is not compared. */
  needs?: string
  files?: Files
  /** Files of the user's own skills folder. */
  skills?: Files
  /** Connects an MCP server with 120 tools. */
  usesOffice?: boolean
  /** What the user does, in order: sends a message, types a `/command`, or saves files. */
  user: (string | Files)[]
  /** Fails an assertion of node:assert unless the task is solved. */
  grade(outcome: Outcome): void | Promise<void>
}

export const lines = (...parts: string[]): string => `${parts.join('\n')}\n`

export const ES_MODULES: Files = { 'package.json': '{ "type": "module" }\n' }

/** Tasks that want a short answer ask for a last line `ANSWER: …`. Emphasis, quotes and a full stop do not matter. */
export function assertAnswer({ reply }: Pick<Outcome, 'reply'>, expected: string): void {
  const plain = reply.normalize('NFKC').replace(/[*`"“”]/g, '')
  const answer = [...plain.matchAll(/(?:ANSWER|答案) *:\s*(.*)/gi)].at(-1)?.[1]?.replace(/[.。\s]+$/, '')
  assert(answer !== undefined, 'the reply has no answer line')
  assert(answer.toLowerCase() === expected.toLowerCase(), `the answer is "${answer}", not "${expected}"`)
}

/** The model changed these files and no others, in the given turns. */
export function assertChanged(turns: Outcome['turns'], ...expected: string[]): void {
  const changed = [...new Set(turns.flatMap((turn) => turn.changed))].toSorted()
  assert.deepEqual(
    changed,
    expected.toSorted(),
    `changed: ${changed.join(', ') || 'nothing'}; expected: ${expected.join(', ') || 'nothing'}`,
  )
}

export function assertFile({ files }: Outcome, path: string, expected: string): void {
  assert(files[path]?.trimEnd() === expected.trimEnd(), `${path} does not hold what was asked for`)
}
