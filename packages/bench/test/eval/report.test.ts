import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { STOCK } from '../../src/eval/arms.ts'
import { endpointFault, lacksUsage, type LogEvent, tally, turnFailure } from '../../src/eval/log.ts'
import { report } from '../../src/eval/report.ts'
import type { Trial } from '../../src/eval/results.ts'
import { meanDifference, shareDifference } from '../../src/eval/stats.ts'
import { TASKS } from '../../src/eval/tasks/index.ts'

const ARMS = [STOCK, { name: 'mix', plugins: [] }]
const PRICES = { hit: 1, miss: 10, output: 100 }
const COMMON = TASKS.filter(({ needs }) => !needs)

function trial(task: string, arm: string, more: Partial<Trial> = {}): Trial {
  const unmetered = { replies: 0, tokens: { hit: 0, miss: 0, output: 0 } }
  const tokens = { hit: 1000, miss: 100, output: 10 }
  return {
    task,
    arm,
    repeat: 1,
    ending: 'solved',
    detail: '',
    steps: 4,
    calls: 3,
    failedCalls: 0,
    tokens,
    warmHits: 0,
    unmetered,
    ...more,
  }
}

/** A pair of trials for each of the first `count` tasks. */
const pairs = (count: number, ours: (index: number) => Partial<Trial>, repeat = 1) =>
  COMMON.slice(0, count).flatMap(({ id }, index) => [
    trial(id, 'stock', { repeat }),
    trial(id, 'mix', { repeat, ...ours(index) }),
  ])

const reportOf = (trials: Trial[]) => report(trials, TASKS, ARMS, PRICES)

describe('intervals', () => {
  test("match Student's t as tables give it", () => {
    // The mean is 4.5, the standard error is the root of 0.75, and t is 2.365 at 7 degrees of freedom.
    const [low, high] = meanDifference([1, 2, 3, 4, 5, 6, 7, 8]).interval!
    expect(low).toBeCloseTo(4.5 - 2.365 * Math.sqrt(0.75), 2)
    expect(high).toBeCloseTo(4.5 + 2.365 * Math.sqrt(0.75), 2)
  })

  test.for([
    [0.02, 0.02],
    [0.02, 0.12],
    [0.1, 0.3],
  ] as const)('cover the true share when %d of tasks are won and %d lost', async ([won, lost]) => {
    const percent = fc.noBias(fc.integer({ min: 0, max: 99 }))
    const runs = await fc.sample(fc.array(percent, { minLength: 26, maxLength: 26 }), { numRuns: 1000, seed: 1 })
    const covering = runs.filter((draws) => {
      const [low, high] = shareDifference(
        draws.map((draw) => (draw < won * 100 ? 1 : draw >= 100 - lost * 100 ? -1 : 0)),
      ).interval!
      return low <= won - lost && won - lost <= high
    })
    expect(covering.length).toBeGreaterThan(935)
  })
})

describe('the report', () => {
  test('does not take agreement on every task for proof of no difference', () => {
    const text = reportOf(pairs(26, () => ({})))
    expect(text).toMatch(/solved +100% +100% +\+0 points +-11 points to \+11 points +cannot tell/)
    expect(text).toContain('too small to tell which solves more: mix may be up to 11 points worse')
  })

  test('says so when the mix is worse, and cheaper', () => {
    const text = reportOf(
      pairs(20, (index) => ({ ending: index % 2 ? 'solved' : 'step-cap', tokens: { hit: 500, miss: 50, output: 10 } })),
    )
    expect(text).toContain('mix solves fewer than stock')
    expect(text).toMatch(/money +\$0\.00300 +\$0\.00200 +-\$0\.00100 .* less/)
  })

  test('treats the repeats of a task as one observation', () => {
    const ours = (index: number) => ({ steps: index })
    const stepsRow = (trials: Trial[]) => /steps .* to .*/.exec(reportOf(trials))![0]
    expect(stepsRow([1, 2, 3].flatMap((repeat) => pairs(10, ours, repeat)))).toBe(stepsRow(pairs(10, ours)))
    expect(reportOf([1, 2, 3].flatMap((repeat) => pairs(7, ours, repeat)))).toContain(
      'an interval needs at least 8 tasks',
    )
  })

  test('compares only graded pairs of tasks that every arm can do', () => {
    const text = reportOf([
      ...pairs(2, () => ({})),
      trial('cite-bug', 'stock', { ending: 'endpoint-failure' }),
      trial('cite-bug', 'mix'),
      trial('file-expense', 'stock', { ending: 'refused', detail: 'too many tools' }),
      trial('file-expense', 'mix'),
      trial('skill-stock-check', 'mix'),
    ])
    expect(text).toContain('(tasks: 2, pairs of trials: 2)')
    expect(text).toMatch(/solved +2 of 2 +4 of 4/)
    expect(text).toMatch(/in no comparison[^]*skill +- +1 of 1/)
    expect(text).toMatch(/Left out[^]*file-expense +stock +#1 +refused +too many tools/)
  })

  test('warns when no trial called any tool', () => {
    const silent = trial('cite-bug', 'stock', { calls: 0 })
    expect(reportOf([silent])).toContain('never called a tool')
    expect(reportOf([silent, trial('cite-bug', 'mix')])).not.toContain('never called a tool')
  })

  test('prices the hits of a cache that was already warm as misses, in a row of its own', () => {
    expect(reportOf(pairs(1, () => ({ warmHits: 1000 })))).toMatch(/money, cold cache +\$0\.00300 +\$0\.01200/)
  })
})

describe('the tally of a log', () => {
  const reply = (
    session: string,
    cacheReadTokens: number,
    inputTokens: number,
    type = 'assistant/message',
  ): LogEvent => ({
    session,
    type,
    data: { usage: { cacheReadTokens, inputTokens, outputTokens: inputTokens && 10 } },
  })

  test('holds subagents and compaction, and tells the warm hits from those that the trial earned', () => {
    const log = [
      reply('main', 900, 100),
      reply('main', 1010, 50),
      reply('sub', 900, 200),
      reply('main', 0, 500, 'compaction/summary'),
    ]
    expect(tally(log)).toMatchObject({ tokens: { hit: 2810, miss: 850, output: 40 }, warmHits: 900 })
    expect(lacksUsage(log)).toBe(false)
  })

  test.for([
    [1, 'CONTEXT_WINDOW_EXCEEDED'],
    [256, 'max-tokens'],
  ] as const)('takes a reply that was cut off after %i tokens for %s', ([outputTokens, code]) => {
    const log = [
      { session: 'main', type: 'assistant/message', data: { usage: { inputTokens: 1464, outputTokens } } },
      { session: 'main', type: 'turn/end', data: { reason: { kind: 'max-tokens' } } },
    ]
    expect(turnFailure(log, 'main')?.code).toBe(code)
  })

  test("blames a server's error on the model only where it could not parse the model's call", () => {
    const logOf = (message: string): LogEvent[] => {
      const failure = { code: 'SERVER', message }
      return [
        {
          session: 'main',
          type: 'assistant/attempt',
          data: { stream: [{ chunk: { type: 'finish', reason: { failure } } }] },
        },
        { session: 'main', type: 'turn/end', data: { reason: { kind: 'error', error: failure } } },
      ]
    }
    const [malformed, down] = [logOf('500: Failed to parse input at pos 12'), logOf('500: out of memory')]
    expect([endpointFault(malformed), tally(malformed).failedCalls]).toEqual([undefined, 1])
    expect([endpointFault(down)?.code, tally(down).failedCalls]).toEqual(['SERVER', 0])
  })

  test('does not take a usage of zero for a free reply', () => {
    expect(lacksUsage([reply('main', 0, 0)])).toBe(true)
    expect(lacksUsage([{ session: 'sub', type: 'assistant/message', data: { interrupted: true } }])).toBe(false)
  })
})
