import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { boot, cacheBreaks, type Rig, type Session, transcript, writeFiles } from '@dsh-lean/testkit'
import * as fc from 'fast-check'
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import {
  FULL,
  levelIn,
  nextLevel,
  nextRequest,
  PACKAGED_SKILLS,
  project,
  read,
  skillsIn,
  skillText,
  subagentRequest,
  timesSent,
  upstream,
} from './support.ts'

let rig: Rig
let configFolder: string
let store: string
beforeAll(async () => {
  const preload = [new URL('fixtures/bad-disk.ts', import.meta.url)]
  rig = await boot({ plugins: ['ponytail-rules'], preload, env: { PONYTAIL_DEFAULT_MODE: 'loud' } })
  configFolder = join(rig.home.userHome, '.config', 'ponytail')
  store = join(rig.home.dshHome, 'dsh-lean', 'web', 'ponytail-rules.json')
})
afterEach(() => {
  for (const path of [configFolder, store]) rmSync(path, { recursive: true, force: true })
  vi.unstubAllEnvs()
})
afterAll(() => rig.stop())

describe('setting a level', () => {
  test.each(['pro', 'flash'] as const)(
    'writes state and is in the next request, and the cache holds on %s',
    async (model) => {
      const { root, session } = await project(rig, { '.ponytail/state': 'off' }, { model })
      const requests = [await nextRequest(session)]
      expect([timesSent(requests[0]!), skillsIn(requests[0]!)]).toEqual([0, []])
      for (const level of ['full', 'lite', 'off', 'ultra']) {
        expect(await session.command(`/ponytail ${level}`)).toContain('The cache still hits.')
        const request = await nextRequest(session)
        expect([read(root, '.ponytail/state'), levelIn(request)]).toEqual([`${level}\n`, level])
        expect(skillsIn(request)).toEqual(level === 'off' ? [] : PACKAGED_SKILLS)
        requests.push(request)
      }
      expect(cacheBreaks(requests)).toBe(0)
    },
  )

  test('with --session leaves the project and its other sessions alone', async () => {
    const { root, session } = await project(rig, FULL)
    const beside = await rig.open({ cwd: root })
    await Promise.all([nextRequest(session), nextRequest(beside)])
    expect(await session.command('/ponytail OFF --session')).toMatch(/^Ponytail is off for this session\.\n/)
    const [own, other] = await Promise.all([nextRequest(session), nextRequest(beside)])
    expect([levelIn(own), skillsIn(own)]).toEqual(['off', []])
    expect([levelIn(other), skillsIn(other), read(root, '.ponytail/state')]).toEqual([
      'full',
      PACKAGED_SKILLS,
      'full\n',
    ])
    expect(await session.command('/ponytail status')).toContain('Level: off, from this session')
  })

  test('outside a project sets the session only, and writes nothing', async () => {
    const { root, session } = await project(rig)
    await session.command('/ponytail ultra')
    const request = await nextRequest(session)
    expect([levelIn(request), skillsIn(request), readdirSync(root)]).toEqual(['ultra', PACKAGED_SKILLS, ['main.js']])
    expect(await nextLevel(await rig.open({ cwd: root }))).toBe('off')
  })

  test('any run of commands and stop phrases in two sessions follows the precedence', async () => {
    const level = fc.constantFrom('off', 'lite', 'full', 'ultra')
    const move = fc.record({ who: fc.nat(1), how: fc.constantFrom('project', 'session', 'phrase'), level })
    await fc.assert(
      fc.asyncProperty(fc.array(move, { minLength: 4, maxLength: 8 }), async (moves) => {
        const { root, session } = await project(rig, FULL)
        const sessions = [session, await rig.open({ cwd: root })]
        const own: (string | undefined)[] = []
        let state = 'full'
        for (const { who, how, level } of moves) {
          if (how === 'phrase') await sessions[who]!.say('normal mode')
          else await sessions[who]!.command(`/ponytail ${level} ${how === 'session' ? '--session' : ''}`)
          own[who] = how === 'session' ? level : undefined
          if (how !== 'session') state = how === 'phrase' ? 'off' : level
          expect(await Promise.all(sessions.map(nextLevel))).toEqual([own[0] ?? state, own[1] ?? state])
        }
      }),
      { numRuns: 2 },
    )
  })

  test('on returns to the default level', async () => {
    const { session } = await project(rig, FULL)
    await session.command('/ponytail off')
    expect(await session.command('/ponytail on')).toContain('and the skill list')
    expect(await nextLevel(session)).toBe('full')
  })

  test('a mistyped command changes nothing and says what is right', async () => {
    const { session } = await project(rig, FULL)
    expect(await session.refusal('/ponytail ulta')).toContain('Did you mean "ultra"?')
    expect(await session.refusal('/ponytail lite --sesion')).toContain('--session is')
    expect(await session.refusal('/ponytail default review')).toContain('Use one of off, lite, full, ultra.')
    expect(await session.command('/ponytail review')).toContain('/ponytail-review')
    expect(await session.command('/ponytail help')).toContain('/ponytail init [--vendor]')
    expect(await nextLevel(session)).toBe('full')
  })
})

describe("a session's own level", () => {
  test('is inherited by subagents and forks', async () => {
    const { session } = await project(rig, FULL)
    await session.command('/ponytail lite --session')
    expect(levelIn(await subagentRequest(rig, session))).toBe('lite')
    expect(levelIn(await subagentRequest(rig, session, { tool: 'subagent_fork' }))).toBe('lite')
    expect(await nextLevel(await session.fork())).toBe('lite')
    await session.command('/ponytail off --session')
    const child = await subagentRequest(rig, session)
    expect([timesSent(child), skillsIn(child)]).toEqual([0, []])
  })

  test('outlasts compaction, and the rules are sent again', async () => {
    const { session } = await project(rig, FULL)
    await session.command('/ponytail lite --session')
    await session.say('before compaction')
    await nextRequest(session)
    await session.command('/compact')
    const request = await nextRequest(session)
    expect(transcript(request)).not.toContain('before compaction')
    expect([levelIn(request), timesSent(request), skillsIn(request)]).toEqual(['lite', 1, PACKAGED_SKILLS])
  })
})

describe('the stop phrase', () => {
  test('switches the project off for that very request, and clears the own level', async () => {
    const { root, session } = await project(rig, FULL)
    await session.command('/ponytail ultra --session')
    await nextRequest(session)
    const { first } = await session.say('Stop ponytail。')
    expect([levelIn(first), skillsIn(first), read(root, '.ponytail/state')]).toEqual(['off', [], 'off\n'])
    writeFiles(root, { '.ponytail/state': 'lite' })
    expect(await nextLevel(session)).toBe('lite')
  })

  test('is not undone by init, which says so and what to type', async () => {
    for (const files of [FULL, {}]) {
      const { session } = await project(rig, files)
      await session.say('stop ponytail')
      expect(await session.command('/ponytail init')).toMatch(
        /^The folder is ready, but Ponytail is off here. Type \/ponytail on/,
      )
      expect(await nextLevel(session)).toBe('off')
      expect(await session.command('/ponytail on')).toContain('The / menu lists the skills once you reload the page.')
      expect(await nextLevel(session)).toBe('full')
    }
  })

  test('outside a project switches the session off', async () => {
    const { session } = await project(rig)
    await session.command('/ponytail full')
    await nextRequest(session)
    expect(levelIn((await session.say('NORMAL MODE!')).first)).toBe('off')
    expect(await nextLevel(session)).toBe('off')
  })

  test("is not a mention, nor a subagent's prompt", async () => {
    const { root, session } = await project(rig, FULL)
    expect(levelIn((await session.say('add a normal mode toggle')).first)).toBe('full')
    expect(levelIn(await subagentRequest(rig, session, { prompt: 'stop ponytail' }))).toBe('full')
    expect([await nextLevel(session), read(root, '.ponytail/state')]).toEqual(['full', 'full\n'])
  })
})

describe('state', () => {
  test('reads as Windows PowerShell writes it', async () => {
    const { session } = await project(rig, { '.ponytail/state': Buffer.from('\uFEFFoff\r\n', 'utf16le') })
    expect(timesSent(await nextRequest(session))).toBe(0)
    expect(await session.command('/ponytail')).not.toContain('skipped')
  })

  test.each(['Ultra', '  ultra  ', '\uFEFFultra\r\n', '\nultra\n\n'])('%j reads as the clean value', async (state) => {
    const { session } = await project(rig, { '.ponytail/state': state })
    expect(await nextLevel(session)).toBe('ultra')
  })

  test.each([
    ['ulta', '"ulta" is not a level. Did you mean "ultra"?'],
    ['', 'blank, so the next source decides'],
    ['lite'.padEnd(2000), '2000 bytes is over the limit of 1024'],
    [Buffer.from([0xb9, 0xd8]), 'not valid text; save it as UTF-8'],
  ])('that is bad falls through, and shows in status (%#)', async (state, cause) => {
    const { root, session } = await project(rig, { '.ponytail/state': state })
    expect(await nextLevel(session)).toBe('full')
    expect(await session.command('/ponytail')).toContain(`skipped: ${join(root, '.ponytail/state')}: ${cause}`)
  })

  test('is never written through a link; the stop phrase then holds for the session', async () => {
    const { root, session } = await project(rig, { 'notes.txt': 'my own notes' })
    mkdirSync(join(root, '.ponytail'))
    symlinkSync(join(root, 'notes.txt'), join(root, '.ponytail/state'))
    expect(await session.refusal('/ponytail lite')).toMatch(/is a symbolic link.*\/ponytail lite --session/)
    expect(await session.command('/ponytail')).not.toContain('my own notes')
    expect(levelIn((await session.say('stop ponytail')).first)).toBe('off')
    expect([await nextLevel(session), read(root, 'notes.txt')]).toEqual(['off', 'my own notes'])
  })
})

describe('a task after the command', () => {
  async function run(session: Session, task: string, message = task) {
    const seen = rig.model.on(message, [])
    const reply = await session.command(`/ponytail ${task}`)
    return { reply, request: await vi.waitUntil(() => seen[0], { timeout: 30_000, interval: 20 }) }
  }

  test('is sent as typed, with one copy of the rules', async () => {
    const { root, session } = await project(rig, FULL)
    const { reply, request } = await run(session, 'off by one in "a.js":\n  fix {{ it }}')
    expect(reply).toBe('The task was sent, at level full.')
    expect([timesSent(request, 'You are a lazy senior developer'), read(root, '.ponytail/state')]).toEqual([
      1,
      'full\n',
    ])
  })

  test("runs while the level is off too, with a skill of that name from the host's folders", async () => {
    const { session } = await project(rig, { '.agents/skills/ponytail/SKILL.md': skillText('ponytail') })
    const { reply, request } = await run(session, '写一个解析器', '/ponytail 写一个解析器')
    expect(reply).toContain('but Ponytail is off')
    expect([timesSent(request), timesSent(request, 'Body of ponytail.')]).toEqual([0, 1])
  })
})

describe('defaults', () => {
  test("/ponytail default writes upstream's config.json, and keeps its other keys", async () => {
    writeFiles(configFolder, { 'config.json': '\uFEFF{\r\n"hideStatus": true, "defaultMode": "Ultra"\r\n}' })
    const { session } = await project(rig, { '.ponytail/.gitkeep': '' })
    expect(await nextLevel(session)).toBe('ultra')
    await session.command('/ponytail default Lite')
    expect(await nextLevel(session)).toBe('lite')
    expect(JSON.parse(read(configFolder, 'config.json'))).toEqual({ hideStatus: true, defaultMode: 'lite' })
    vi.stubEnv('XDG_CONFIG_HOME', join(configFolder, '..')).stubEnv('PONYTAIL_DEFAULT_MODE', undefined)
    expect(upstream.getDefaultMode()).toBe('lite')
    expect(await nextLevel((await project(rig, FULL)).session)).toBe('full')
    expect(await nextLevel((await project(rig)).session)).toBe('off')
  })

  test('a bad variable and a broken config.json are reported, and the file is left as it is', async () => {
    writeFiles(configFolder, { 'config.json': '{ "hideStatus": tru' })
    const { session } = await project(rig, { '.ponytail/.gitkeep': '' })
    const status = await session.command('/ponytail')
    expect(status).toContain('Level: full, from defaultMode in the config of ponytail-rules')
    expect(status).toContain('skipped: PONYTAIL_DEFAULT_MODE: "loud" is not a level.')
    expect(status).toContain(`skipped: ${join(configFolder, 'config.json')}`)
    expect(await session.refusal('/ponytail default lite')).toContain('Nothing was saved.')
    expect(read(configFolder, 'config.json')).toBe('{ "hideStatus": tru')
  })

  test('the baseline is stored, and applies outside projects only', async () => {
    const { root, session } = await project(rig)
    await session.command('/ponytail baseline lite')
    expect(JSON.parse(read(store))).toEqual({ version: 1, baseline: 'lite' })
    expect([await nextLevel(session), existsSync(join(root, '.ponytail'))]).toEqual(['lite', false])
    expect(await nextLevel((await project(rig, { '.ponytail/.gitkeep': '' })).session)).toBe('full')
  })
})

describe('a full disk', () => {
  const filesIn = (root: string) => readdirSync(root, { recursive: true, encoding: 'utf8' }).sort()

  test.each([
    ['state', {}],
    ['ponytail-help', {}],
    ['ponytail-help', { '.ponytail/skills/own/SKILL.md': skillText('own') }],
  ])('at %s leaves nothing of init behind, and a second try works (%#)', async (name, files) => {
    const { root, session } = await project(rig, { ...files, 'full-at': name })
    const before = filesIn(root)
    expect(await session.refusal('/ponytail init --vendor')).toMatch(/^Cannot write .*: the disk is full\.$/)
    expect(filesIn(root)).toEqual(before)
    rmSync(join(root, 'full-at'))
    expect(await session.command('/ponytail init --vendor')).toMatch(/Added: state\n.*ponytail-help/s)
  })

  test('leaves state as it was', async () => {
    const { root, session } = await project(rig, { ...FULL, 'full-at': 'state' })
    expect(await session.refusal('/ponytail lite')).toContain('the disk is full')
    expect([readdirSync(join(root, '.ponytail')), await nextLevel(session)]).toEqual([['state'], 'full'])
  })
})

test.each(['default', 'baseline'])('/ponytail %s names a read-only settings folder', async (name) => {
  const folder = name === 'default' ? configFolder : dirname(store)
  const { session } = await project(rig)
  writeFiles(folder, { 'read-only': '' })
  onTestFinished(() => rmSync(join(folder, 'read-only'), { force: true }))
  expect(await session.refusal(`/ponytail ${name} lite`)).toBe(
    `Nothing was saved: ${folder} cannot be written (EROFS).`,
  )
})
