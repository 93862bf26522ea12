import { boot, cacheBreaks, currentSystem, type ModelRequest, rendered, toolNames, transcript } from '@dsh-lean/testkit'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { guardNote, planGuard } from '../src/plan/guard.ts'
import { call, ON, sharedRig } from './support.ts'

const rig = sharedRig(ON, { rows: [{ id: 'memory', name: new URL('fixtures/memory-plugin.ts', import.meta.url) }] })

const POLICY = 'You are in plan mode'
const PLAN_ENDED = 'The earlier update about the section plan:policy has ended'
const LONG_REPLY = 'The work is done. '.repeat(200)
const updates = ({ messages }: ModelRequest) =>
  messages.map(({ text }) => text).filter((text) => text.startsWith('Update to the system text'))
const systemTexts = ({ messages }: ModelRequest) =>
  messages.filter(({ role, text }) => role === 'system' && !text.startsWith('{"name":'))

describe.each(['flash', 'pro'] as const)('on %s', (model) => {
  test('plan mode appends its policy once, and its end in a line', async () => {
    const session = await rig().open({ model })
    const before = await session.say('Look around')
    await session.command('/plan')
    const planning = await session.say('Plan it', [call('job_list'), call('exit_plan_mode', { plan: '# The plan' })])
    await session.command('/plan')
    const again = await session.say('Plan more')
    await session.command('/plan off')
    const after = await session.say('Go on')

    expect(planning.requests.map((request) => updates(request).length)).toEqual([1, 1, 2])
    expect(updates(after.first)).toEqual(
      [POLICY, PLAN_ENDED, POLICY, PLAN_ENDED].map((part) => expect.stringContaining(part)),
    )
    expect(cacheBreaks([before, planning, again, after].flatMap(({ requests }) => requests))).toBe(0)
    expect(systemTexts(after.first)).toEqual([])
  })

  test("another plugin's section changes without a miss, through a fork and a restart too", async () => {
    const session = await rig().open({ model })
    await session.command('/memory The user likes {{ tabs }}.')
    const { first } = await session.say('one')
    await session.command('/memory The user likes spaces.')
    const changed = (await session.say('two')).first
    expect(first.system).toContain('The user likes {{ tabs }}.')
    expect(updates(changed)).toEqual([
      expect.stringMatching(
        /no longer applies: "The user likes \{\{ tabs \}\}\."\n\nThe section memory now reads:\nThe user likes spaces\.$/,
      ),
    ])

    const forked = (await (await session.fork()).say('in a fork')).first
    await rig().restart()
    const resumed = (await session.say('three')).first
    await session.command('/memory')
    const emptied = (await session.say('four')).first
    expect(cacheBreaks([first, changed, forked]) + cacheBreaks([changed, resumed, emptied])).toBe(0)
    expect(updates(emptied)).toEqual([updates(changed)[0], expect.stringContaining('section memory has ended')])
    expect(systemTexts(emptied)).toEqual([])
  })

  test('after compaction the policy is there again, also in the retry of a request that overflowed', async () => {
    const session = await rig().open({ model })
    await session.command('/plan')
    await session.say('Plan it', [LONG_REPLY])
    await session.say('Plan on', [LONG_REPLY])
    await session.command('/compact')
    const compacted = (await session.say('After compaction', [LONG_REPLY])).first
    expect(transcript(compacted)).not.toContain('Plan it')
    expect(updates(compacted)).toEqual([expect.stringContaining(POLICY)])

    const overflow = { status: 400, message: "This model's maximum context length is exceeded" }
    const { first, last } = await session.say('Overflow', [overflow])
    expect(last.messages.length).toBeLessThan(first.messages.length)
    expect(updates(last)).toEqual([expect.stringContaining(POLICY)])
  })
})

test("the user's own change goes into the system text, and /mc off gives plan mode back to it", async () => {
  const session = await rig().open({ model: 'pro' })
  await session.command('/plan')
  await session.say('one')
  await session.command('/mc prompt set Be brief.')
  const { first } = await session.say('two')
  expect(first.system).toMatch(/Be brief\.$/)
  expect(updates(first)).toHaveLength(1)

  await session.command('/mc off')
  const off = (await session.say('three')).first
  await session.command('/mc defaults')
  expect(currentSystem(off)).toContain(POLICY)
  expect(updates(off).at(-1)).toContain(PLAN_ENDED)
})

test('without the plugin, a policy that is left in the history ends with plan mode', async () => {
  await using own = await boot({ plugins: ['max-compact'], config: { 'max-compact': ON } })
  const session = await own.open({ model: 'pro' })
  await session.command('/plan')
  await session.say('one')
  await own.switchPlugin('max-compact', false)
  await session.command('/plan off')
  const { first } = await session.say('two')
  expect(toolNames(first)).not.toContain('mc_call')
  expect(transcript(first)).toMatch(/only until plan mode is exited or switched off:[^]*back to the default mode/)
})

test('a preset whose persona is its whole system text gets no note', async () => {
  const session = await rig().open({ agentPreset: 'minimal' })
  await session.say('one')
  await session.command('/memory Something new.')
  expect(rendered((await session.say('two')).first).join()).not.toMatch(/Something new|Update to the system/)
})

test('whatever the sections do, the system text and the notes together say just what is in force', async () => {
  const names = ['a', 'plan:policy', 'b', 'c']
  const sections = fc.tuple(...names.map(() => fc.integer({ min: 0, max: 3 }))).map((variants) =>
    names.map((name, at) => ({
      name,
      text: ['', `${name} one`, `${name} two`, `${name} one\n\n${name} more`][variants[at]],
    })),
  )
  const paragraphs = (texts: string[]) =>
    texts
      .flatMap((text) => text.split('\n\n'))
      .filter(Boolean)
      .sort()

  await fc.assert(
    fc.property(fc.array(fc.tuple(sections, fc.boolean()), { minLength: 2 }), (steps) => {
      const system = planGuard(steps[0][0], { topics: [], basis: 'new' }).system
      let topics: string[] = []
      // What a reader of the notes takes to be in force.
      const read = new Map<string, string>()
      for (const [wanted, isCompacted] of steps) {
        if (isCompacted) [topics] = [[], read.clear()]
        const plan = planGuard(wanted, { system, topics, basis: 'same' })
        const note = guardNote(plan, topics)
        for (const line of note?.text.split(/\n\n(?=Th)/).slice(1) ?? []) {
          const ended = /^The earlier update about the (.*) has ended/.exec(line)
          const passage = /no longer applies: (.*)/.exec(line)
          const section = /^The (section \S+) now reads.*:\n([^]*)/.exec(line)
          if (ended) read.delete(ended[1])
          if (passage) read.set(`passage ${passage[1]}`, JSON.parse(passage[1]))
          if (section) read.set(section[1], section[2])
        }
        topics = [...topics, ...(note?.topics ?? [])]
        const said = (kind: string) =>
          paragraphs([...read].filter(([key]) => key.startsWith(kind)).map(([, text]) => text))
        const kept = paragraphs([system]).filter((paragraph) => !said('passage').includes(paragraph))
        expect(plan.system).toBe(system)
        expect([...kept, ...said('section')].sort()).toEqual(paragraphs(wanted.map(({ text }) => text)))
        expect(guardNote(plan, topics)).toBeUndefined()
      }
    }),
  )
})
