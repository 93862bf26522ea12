import {
  cacheBreaks,
  type ModelKind,
  type ModelRequest,
  PLUGINS,
  type Session,
  toolNames,
  transcript,
} from '@dsh-lean/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ASK, bootMix, PROJECT_RULE, SHOUT, unreachable, use } from './support.ts'

/** Each of these may change the prefix of every session, once. */
const SETTINGS = [
  '/mc on',
  '/mc off',
  '/mc lazy off',
  '/mc tools full',
  '/mc defaults',
  '/mc lazy keep job_*',
  '/mc section hide tool:read',
  '/mc prompt set Say {{ this }}.',
  '/mc persona set 你是 {{ name }}',
]
/** None of these may. */
const OTHER_COMMANDS = [
  '/mc',
  '/mc lazy list',
  '/mc lazy reset',
  '/mc pt lite',
  '/ponytail off',
  '/ponytail ultra',
  '/ponytail',
  '/anchor',
  '/skills',
  '/skills disable shout',
  '/skills enable shout',
  '/ask-powerful Explain {{ x }}',
]
const MESSAGES = ['Fix the crash', 'Add a flag', '你好', 'shout it', 'Explain {{ x }}']
const CALLS = {
  read: use('read', { file_path: 'parser.js' }),
  jobs: use('job_list'),
  search: use('mc_discover', { query: 'todo list' }),
  wrong: use('todo_write', { todos: 7 }),
  ask: use('ask_powerful_model', ASK),
  skill: use('skill_run', SHOUT),
}

const LONG_REPLY = 'The work is done. '.repeat(100)

const calls = fc.array(fc.constantFrom(...Object.keys(CALLS)), { maxLength: 3 })
const action = fc.oneof(
  { weight: 12, arbitrary: fc.record({ say: fc.constantFrom(...MESSAGES), calls }) },
  { weight: 6, arbitrary: fc.record({ command: fc.constantFrom(...OTHER_COMMANDS) }) },
  { weight: 3, arbitrary: fc.record({ setting: fc.constantFrom(...SETTINGS) }) },
  { weight: 2, arbitrary: fc.constant({ compact: true }) },
  { weight: 2, arbitrary: fc.constant({ fork: true }) },
  { weight: 1, arbitrary: fc.constant({ restart: true }) },
)

test('random commands, turns, compactions, forks and restarts keep the guarantees', { timeout: 300_000 }, async () => {
  await using rig = await bootMix(PLUGINS)
  const plain = await rig.open()
  await plain.command('/mc off')
  const everyTool = toolNames((await plain.say('hello')).first)
  await plain.command('/mc on')
  let [turns, compactions] = [0, 0]

  async function play(agentPreset: string, model: ModelKind, actions) {
    let session: Session = await rig.open({ agentPreset, model })
    let requests = 0
    /** The request that the next one must begin with, if nothing has allowed a break. */
    let cached: ModelRequest | undefined
    let hasNewHistory = false
    let isCompacted = false

    for (const { say, calls, command, setting, compact, fork, restart } of actions) {
      if (command ?? setting) await session.command(command ?? setting)
      if (setting) cached = undefined
      // The host declines to compact too little, so it is asked only when it must succeed.
      if (compact && hasNewHistory) {
        await session.command('/compact')
        ;[cached, hasNewHistory, isCompacted] = [undefined, false, true]
        compactions += 1
      }
      if (fork && requests > 0) session = await session.fork()
      if (restart) await rig.restart()
      if (!say) continue

      const message = `${say} (${++turns})`
      const turn = await session.say(message, [...calls.map((name) => CALLS[name]), LONG_REPLY])
      // The host keeps the newest message out of a summary.
      hasNewHistory = requests > 0
      for (const request of turn.requests) {
        const history = transcript(request)
        expect(history).toContain(message)
        expect(history).toContain(PROJECT_RULE)
        const isOpening = ++requests === 1 && agentPreset !== 'standard' && toolNames(request).length <= 3
        if (isOpening) continue
        expect(history).toMatch(/file policy[^]*Approval policy/)
        expect(history.includes('<compacted-summary>')).toBe(isCompacted)
        expect(unreachable(request, everyTool)).toEqual([])
        expect(cacheBreaks([cached ?? request, request])).toBe(0)
        cached = request
      }
    }
    expect(rig.host.complaints()).toEqual([])
  }

  const plays = [
    fc.constantFrom('standard', 'anchored-standard'),
    fc.constantFrom('flash', 'pro'),
    fc.array(action, { minLength: 20, maxLength: 30 }),
  ] as const
  await fc.assert(fc.asyncProperty(...plays, play), { numRuns: 6, endOnFailure: true })
  expect(compactions).toBeGreaterThan(3)
})
