import {
  boot,
  cacheBreaks,
  defaultModel,
  evaluate,
  type ModelRequest,
  prefixChanges,
  prefixOf,
  probe,
  type Rig,
  type Session,
  SHELL,
  toolNames,
  transcript,
} from '@dsh-lean/testkit'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import {
  anchored,
  expectOpening,
  expectStandard,
  files,
  MINIMAL,
  PLUGIN,
  READ,
  SPEC_TOOLS,
  subagent,
} from './helpers.ts'

let rig: Rig
let stock: ModelRequest
beforeAll(async () => {
  const config = { ...defaultModel('pro'), goal: { defaultMaxGoalRounds: 1 } }
  const crew = { id: 'crew', name: new URL('fixtures/crew.ts', import.meta.url) }
  rig = await boot({ plugins: [PLUGIN], files, rows: [probe, crew], config })
  stock = (await (await rig.open()).say('Fix the stock bug')).first
})
afterAll(() => rig.stop())

describe('the first request', () => {
  test.each([
    ['修复这个报错', 'spec', ['edit', 'read'], /^You are a helpful software engineer assistant\.$/],
    ['Write a snake game', 'react', ['read', 'write'], /^You are a hands-on.*no scaffolding/],
    ['这个脚本工具跑不起来了', 'spec', ['edit', 'read'], /^You are a helpful software engineer assistant\.$/],
    ['Add a prefix option to the logger', 'react', ['read', 'write'], /^You are a hands-on.*no scaffolding/],
    ['hello there', 'weak', ['read'], /First decide whether/],
  ])('%s opens as %s, then widens once', async (message, mode, tools, persona) => {
    const session = await anchored(rig)
    const turn = await session.say(message, [READ, READ])
    expectOpening(turn.first, [SHELL, ...tools])
    expect(turn.first.system).toMatch(persona)
    expect(turn.first.messages.map(({ text }) => text)).toEqual([
      message,
      expect.stringContaining(files['AGENTS.md']),
      expect.stringMatching(/^Current runtime context.*\n\nCurrent working directory: .*$/),
      expect.stringMatching(/^Time sampled/),
    ])

    const second = turn.requests[1]
    expectStandard(second, stock, turn.first.system)
    expect(transcript(second)).toMatch(/file policy[^]*approval policy[^]*available_skills/i)
    const later = await session.say('Now build a new app and fix nothing')
    expect(prefixChanges([...turn.requests, ...later.requests])).toBe(1)

    const headers = (await session.events()).filter(({ type }) => type === 'request/header')
    const logged = headers.map(({ data }) => data.header.tools.map(({ name }) => name))
    expect(logged).toEqual([toolNames(turn.first), toolNames(stock)])
    expect(await session.command('/anchor')).toMatch(
      new RegExp(`^${mode} · promoted[^]*Opening tools: ${logged[0].join(', ')}`),
    )
  })

  test('only Flash is told not to redo or probe, and the persona outlasts a change of model', async () => {
    const [flash, pro] = [await anchored(rig), await anchored(rig)]
    expect((await pro.say('hi Pro')).first.system).not.toContain('probe')
    await flash.use('flash')
    const turn = await flash.say('hi Flash', [READ, READ])
    const { system } = turn.first
    expect(system).toMatch(/Do not redo.*do not probe/)
    // Flash takes the other tools and the rest of the system text in its history.
    expect(toolNames(turn.last).sort()).toEqual(toolNames(stock))
    expect(cacheBreaks(turn.requests)).toBe(0)
    // This also makes Pro the default again.
    await flash.use('pro')
    expect((await flash.say('and again')).first.system).toContain(system)
  })

  test('is retried as an opening after it fails', async () => {
    const session = await anchored(rig)
    const failed = await session.say('Fix the login crash', [{ status: 400 }], { mayFail: true })
    expect(failed.end).toBe('error')
    expect(await session.command('/anchor')).toMatch(/^spec · opening/)
    const retry = await session.say('Write it again, please', [READ])
    expectOpening(retry.first, SPEC_TOOLS)
    expect(prefixOf(retry.first)).toBe(prefixOf(failed.first))
    expectStandard(retry.last, stock, MINIMAL)
  })

  test('does not narrow a session that runs beside it', async () => {
    const beside = async () => {
      expect(prefixOf((await (await rig.open()).say('Fix the neighbour')).first)).toBe(prefixOf(stock))
      return 'done'
    }
    expectOpening((await (await anchored(rig)).say('Fix this one', [beside])).first, SPEC_TOOLS)
  })

  test('stays inside the sandbox although it is not told of it', async () => {
    const session = await anchored(rig)
    await session.command('/permission read-only')
    const turn = await session.say('Write a file', [{ tool: 'write', args: { file_path: 'new.txt', content: 'x' } }])
    expectOpening(turn.first, [SHELL, 'read', 'write'])
    expect(turn.results[0]).toMatch(/denied/)
  })
})

describe('promotion', () => {
  test('follows a reply without a tool call', async () => {
    const session = await anchored(rig)
    await session.say('Fix the typo', ['Which one?'])
    expectStandard((await session.say('The first')).first, stock, MINIMAL)
  })

  test('comes in time for a first call to a tool that was not listed', async () => {
    const turn = await (await anchored(rig)).say('Fix the notes', [{ tool: 'glob', args: { pattern: '*.txt' } }])
    expect(turn.results[0]).toContain('notes.txt')
  })

  test('and the mode survive fork, compaction and restart, as does a failed opening', async () => {
    const [session, failed, chosen] = [await anchored(rig), await anchored(rig), await anchored(rig)]
    const { last } = await session.say(`Create a chess app. ${'It has pawns. '.repeat(300)}`, [READ])
    await session.say('Fix the crash in it')
    await failed.say('Fix the parser', [{ status: 400 }], { mayFail: true })
    await chosen.command('/anchor spec')

    expect(prefixOf((await (await session.fork()).say('Debug the fork')).first)).toBe(prefixOf(last))
    await session.command('/compact')
    const compacted = (await session.say('Fix it after compaction')).first
    expect(transcript(compacted)).not.toContain('Create a chess app')
    expect(prefixOf(compacted)).toBe(prefixOf(last))

    await rig.restart()
    expect(prefixOf((await session.say('Fix it after the restart')).first)).toBe(prefixOf(last))
    expect(await session.command('/anchor')).toMatch(/^react · promoted[^]*Create a chess app/)
    expectOpening((await failed.say('try once more')).first, SPEC_TOOLS)
    expectOpening((await chosen.say('Build a shop')).first, SPEC_TOOLS)
  })
})

describe('the opening is skipped', () => {
  test('in plan mode', async () => {
    const session = await anchored(rig)
    await session.command('/plan')
    const turn = await session.say('Fix the cache', [READ])
    expect(turn.first.system).toContain('You are in plan mode')
    expect(turn.first.tools).toEqual(stock.tools)
    expect(toolNames(turn.first)).toContain('exit_plan_mode')
    expect(prefixChanges(turn.requests)).toBe(0)
    expect(await session.command('/anchor')).toContain('Opening skipped: plan mode')
  })

  test('in plan mode entered while a first request was failing', async () => {
    const session = await anchored(rig)
    const planThenFail = () => session.command('/plan').then(() => ({ status: 400 }))
    await session.say('Fix the queue', [planThenFail], { mayFail: true })
    const { first } = await session.say('plan it then')
    expect(first.system).toContain('You are in plan mode')
    expect(first.tools).toEqual(stock.tools)
  })

  test('but not once plan mode is off again', async () => {
    const session = await anchored(rig)
    await session.command('/plan')
    await session.command('/plan off')
    expectOpening((await session.say('Fix the index')).first, SPEC_TOOLS)
  })

  test('for a message that invokes a skill, in its retry too', async () => {
    const session = await anchored(rig)
    const { first } = await session.say('Fix the changelog, then /release', [{ status: 400 }], { mayFail: true })
    expectStandard(first, stock, MINIMAL)
    expect(transcript(first)).toContain('Tag the commit first.')
    expectStandard((await session.say('once more')).first, stock, MINIMAL)
    expect(await session.command('/anchor')).toContain('Opening skipped: the first message brings up a skill')
  })

  test('but not for a word that only looks like a skill', async () => {
    const turn = await (await anchored(rig)).say('Fix the /health route', [READ])
    expectOpening(turn.first, SPEC_TOOLS)
    expectStandard(turn.last, stock, MINIMAL)
  })

  test('for a subagent, which is as under Standard', async () => {
    const childOf = async (parent: Session, prompt: string) => {
      const { seen, steps } = subagent(rig, prompt)
      await parent.say(`Fix it by delegating: ${prompt}`, [READ, ...steps])
      return seen[0]
    }
    const child = await childOf(await anchored(rig), 'Fix part one')
    expect(prefixOf(child)).toBe(prefixOf(await childOf(await rig.open(), 'Fix part two')))
  })

  test("for a forked subagent, which keeps its parent's persona", async () => {
    const session = await anchored(rig)
    await session.say('Fix the exporter')
    const { seen, steps } = subagent(rig, 'Write the other half', [], 'subagent_fork')
    await session.say('split the work', steps)
    expect(seen[0].system).toContain(MINIMAL)
    expect(toolNames(seen[0])).toEqual(expect.arrayContaining(toolNames(stock)))
  })

  test("for a message that another plugin's command sends, and not for one typed after a command", async () => {
    const [session, seen] = [await anchored(rig), rig.model.on('Lead the crew: build a game', [])]
    await session.command('/crew build a game')
    await expect.poll(() => seen.length).toBe(1)
    expect(seen[0].system).toContain('You lead a crew.')
    expect(seen[0].tools).toEqual(stock.tools)
    expect(await session.command('/anchor')).toContain('Opening skipped: /crew began the session')

    const typed = await anchored(rig)
    await typed.command('/permission workspace-write')
    expectOpening((await typed.say('Fix it by hand')).first, SPEC_TOOLS)
  })

  test('for a goal, whose persona a later message does not change', async () => {
    const session = await anchored(rig)
    const before = rig.model.requests.length
    await session.command('/goal tidy the garden')
    await expect.poll(async () => (await session.events()).map(({ type }) => type)).toContain('turn/end')
    const first = rig.model.requests[before]
    expect(first.tools).toEqual(stock.tools)
    expect(prefixOf((await session.say('Fix the hedge')).first)).toBe(prefixOf(first))
    expect(await session.command('/anchor')).toContain('no text from the user began the session')
  })
})

describe('/anchor', () => {
  test('overrides the first message, and is refused after it', async () => {
    const session = await anchored(rig)
    expect(await session.command('/anchor')).toMatch(/^Waiting for the first message/)
    await session.command('/anchor weak')
    expect(await session.command('/anchor  SPEC ')).toContain('Chosen by: /anchor spec')
    expect(await session.refusal('/anchor react now')).toContain('Usage: /anchor react')
    expect(await session.refusal('/anchor raect')).toMatch(/Did you mean.*react/)
    const tooLate = async () => {
      expect(await session.refusal('/anchor react')).toContain('this session stays spec')
      return READ
    }
    const turn = await session.say('Write a tetris clone', [tooLate])
    expectOpening(turn.first, SPEC_TOOLS)
    expectStandard(turn.last, stock, MINIMAL)
  })

  test('auto gives the choice back, and the evidence is shown', async () => {
    const session = await anchored(rig)
    await session.command('/anchor react')
    await session.command('/anchor auto')
    expectOpening((await session.say('The build fails on CI with exit code 2')).first, SPEC_TOOLS)
    expect(await session.command('/anchor')).toMatch(/The build fails on CI with exit code 2 +symptom +spec/)
  })

  test('says that another preset is not anchored, and follows a switch to this one', async () => {
    const session = await rig.open()
    expect(await session.command('/anchor')).toContain('not anchored')
    expect(await session.refusal('/anchor spec')).toContain('not anchored')
    await rig.host.api.call('agentPresets/select', { agentId: session.id, agentPreset: PLUGIN })
    expectOpening((await session.say('Fix the switch')).first, SPEC_TOOLS)
  })
})

describe('beside other plugins', () => {
  const isOpening = ({ id }: Session) =>
    evaluate(rig, (ctx, agent) => ctx.get('leanAnchor').isOpening(ctx.get('agents').get(agent)), id)

  beforeAll(() =>
    evaluate(rig, (ctx) => {
      ctx.provide('leanMaxCompact', { overridesPersona: () => true })
      ctx.provide('leanSkillActions', {
        firstActivation: () => undefined,
        wouldActivate(_, message) {
          if (message.includes('explode')) throw new Error('the trigger index is broken')
          return message.includes('deploy')
        },
      })
    }),
  )

  test('leanAnchor says which request is the opening', async () => {
    const session = await anchored(rig)
    const answers = [await isOpening(await rig.open()), await isOpening(session)]
    const ask = async () => {
      answers.push(await isOpening(session))
      return READ
    }
    await session.say('Fix the service', [ask, ask])
    expect(answers).toEqual([false, true, true, false])
    expect(await session.command('/anchor')).toContain('your /mc persona')
  })

  test('leanAnchor says whether the latest request was the opening, also after a reply without a call', async () => {
    const session = await anchored(rig)
    const wasLast = () =>
      evaluate(rig, (ctx, id) => ctx.get('leanAnchor').lastWasOpening(ctx.get('agents').get(id)), session.id)
    expect(await wasLast()).toBe(false)
    await session.say('Fix the wording', ['Which?'])
    expect(await wasLast()).toBe(true)
    await session.say('The second')
    expect(await wasLast()).toBe(false)
  })

  test('a message that triggers a skill skips the opening', async () => {
    expectStandard((await (await anchored(rig)).say('Fix the deploy')).first, stock, MINIMAL)
  })

  test('an error serves the full catalog and is logged once', async () => {
    for (const message of ['Fix it or explode', 'Fix that or explode']) {
      expectStandard((await (await anchored(rig)).say(message)).first, stock, MINIMAL)
    }
    await expect.poll(() => rig.host.log().match(/\[anchored-standard\] the trigger index is broken/g)).toHaveLength(1)
  })
})
