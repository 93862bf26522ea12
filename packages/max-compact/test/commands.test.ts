import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import {
  boot,
  cacheBreaks,
  currentSystem,
  openPage,
  overhead,
  prefixOf,
  SHELL,
  toolNames,
  writeFiles,
} from '@dsh-lean/testkit'
import { afterEach, beforeAll, describe, expect, test } from 'vitest'
import { firstRequest, RESIDENT, sharedRig } from './support.ts'

const rig = sharedRig({}, { plugins: ['anchored-standard', 'max-compact'] })
const BRACES = 'Use style={{ color: 1 }} and {{cwd}}.'
let blank
beforeAll(async () => void (blank = await rig().open()))
const mc = (line: string) => blank.command(`/mc ${line}`)
const refusal = (line: string) => blank.refusal(`/mc ${line}`)
const system = async (preset?: string) => (await firstRequest(rig(), preset)).system
const storePath = () => join(rig().home.dshHome, 'dsh-lean/web/max-compact.json')
const figureIn = (status: string) => Number(/About ([\d,]+) tokens/.exec(status)[1].replaceAll(',', ''))

afterEach(() => rmSync(storePath(), { force: true }))

test('under /mc on a request is at most 2,000 tokens, and Minimal is untouched', async () => {
  const minimal = prefixOf(await firstRequest(rig(), 'minimal'))
  await mc('on')
  expect(overhead((await (await rig().open()).say('hello')).first, 'hello')).toBeLessThanOrEqual(2000)
  expect(prefixOf(await firstRequest(rig(), 'minimal'))).toBe(minimal)
  expect(await (await rig().open({ agentPreset: 'minimal' })).command('/mc')).toMatch(
    /nothing to defer[^]*sent whole: (bash|pwsh)/,
  )
})

describe('status', () => {
  test('counts project instructions and the skill catalog, before the first request and after it', async () => {
    const cwd = join(rig().home.root, 'project')
    const rules = Array.from(
      { length: 90 },
      (_, rule) => `- Rule ${rule}: keep each function short, and name it after what it returns to its caller.`,
    )
    const skill = (name) => [
      `.dsh/skills/${name}/SKILL.md`,
      `---\nname: ${name}\ndescription: ${rules[0].slice(10)}\n---\nDo it.`,
    ]
    writeFiles(cwd, { 'AGENTS.md': rules.join('\n'), ...Object.fromEntries(['ship', 'tidy', 'triage'].map(skill)) })
    await mc('on')
    const session = await rig().open({ cwd })
    const before = figureIn(await session.command('/mc'))
    const real = overhead((await session.say('hello')).first, 'hello')
    expect(real).toBeGreaterThan(3500)
    for (const figure of [before, figureIn(await session.command('/mc'))])
      expect(Math.abs(figure / real - 1)).toBeLessThan(0.1)
  })

  test.each(['pro', 'flash'] as const)('counts an anchored opening on %s', async (model) => {
    await mc('on')
    const session = await rig().open({ agentPreset: 'anchored-standard', model })
    await session.command('/anchor spec')
    const figure = figureIn(await session.command('/mc'))
    const { first, last, requests } = await session.say('Fix the crash', [
      { tool: 'read', args: { file_path: 'absent' } },
    ])
    expect(Math.abs(figure / overhead(first, 'Fix the crash') - 1)).toBeLessThan(0.1)
    expect(toolNames(last).toSorted()).toEqual(RESIDENT)
    expect(cacheBreaks(requests)).toBe(model === 'pro' ? 1 : 0)
  })

  test('on Flash, superseded system text goes when the cache misses anyway, and is counted when it stays', async () => {
    const session = await rig().open({ model: 'flash' })
    let { last } = await session.say('stock')
    for (const line of ['on', 'off', 'on']) {
      expect(await session.command(`/mc ${line}`)).toMatch(/misses the cache once, about [\d,]+ tokens/)
      last = (await session.say(`after ${line}`)).last
      expect(last.messages.filter(({ role }) => role === 'system')).toEqual([])
    }
    await session.command('/mc off')
    expect(await session.command('/mc resume')).toContain('its cache holds')

    expect(await session.command('/mc persona set You are terse.')).toMatch(
      /cache holds.*old one stays.*about \d+ tokens/,
    )
    const terse = (await session.say('terse')).first
    expect(cacheBreaks([last, terse])).toBe(0)
    expect(currentSystem(terse)).toContain('You are terse.')
    expect(await session.command('/mc')).toMatch(/Superseded system text +0 +2\d\d/)
  })
})

describe('replies', () => {
  test('a choice outlasts /mc off and /mc on', async () => {
    for (const line of ['on', 'tools full', 'off']) await mc(line)
    expect(await mc('on')).toMatch(/^On, except for what you switched off: Tool diet/)
    expect((await firstRequest(rig())).raw).toContain('Execute a')
  })

  test('keep and hide say what really came of them', async () => {
    expect(await mc('lazy hide write')).toMatch(/^Saved, but it changes no tool[^]*Lazy tools are off/)
    await mc('lazy on')
    expect(await mc('lazy keep todo')).toMatch(/^Saved, but[^]*Did you mean "todo_write"/)
    expect(await mc('lazy keep JOB_*, subagent')).toMatch(/^Resident: job_kill, job_list, job_output, subagent\n/)
    expect(await mc('lazy hide job_kill subagent')).toMatch(/^Deferred: job_kill, subagent\n/)
    expect(toolNames(await firstRequest(rig()))).toEqual(
      [...RESIDENT.filter((name) => name !== 'write'), 'job_list', 'job_output'].sort(),
    )
    expect(await mc('lazy list')).toMatch(/job_list +resident +keep[^]*write +deferred +hide/)
    expect(await mc('lazy default job_list')).toContain('An earlier glob still decides for job_list')
    expect(await refusal('lazy hide mc_call')).toContain('always resident')
  })

  test('typed text that a command erases is shown, and /mc undo brings it back', async () => {
    expect(await refusal('undo')).toContain('No setting')
    for (const line of [
      'prompt set First words.',
      'persona set A pirate.',
      'prompt profile save 审查',
      'prompt set Later words.',
    ])
      await mc(line)
    expect(await mc('prompt profile save 审查')).toMatch(/no longer set[^]*First words/)
    await mc('undo')
    expect(await mc('defaults')).toMatch(/no longer set[^]*Later words[^]*A pirate/)
    await mc('undo')
    expect(await system()).toContain('Later words.')

    await mc('defaults')
    await mc('prompt profile use 审查')
    expect(await system()).toMatch(/A pirate\.[^]*First words\.$/)
    await mc('prompt profile rm 审查')
    expect(await refusal('prompt profile use 审查')).toContain('no prompt profile')
  })

  test('help is never taken for text, and a suspended text is said not to be sent', async () => {
    for (const line of ['persona set --help', 'prompt set help']) expect(await mc(line)).toContain('set <text…>')
    expect([await mc('persona'), await mc('prompt')]).toEqual([
      "Each agent has its preset's persona.",
      'There is no prompt layer.',
    ])
    await mc('off')
    expect(await mc('prompt set Be brief.')).toMatch(/^Saved for after \/mc resume/)
    expect(await mc('prompt')).toMatch(/^.*not being sent/)
    expect(await refusal('lazzy on')).toContain('Did you mean "lazy"')
    expect(await refusal('pt full')).toContain('add @dsh-lean/ponytail-rules')
  })
})

describe('system text', () => {
  test('hide, shadow and trim change it, are listed, and can be dropped', async () => {
    const stock = await system()
    await mc('section hide harness:source, Tool:Workflow')
    await mc(`section shadow tool:${SHELL} "第一行\r\n${BRACES}"`)
    await mc('section trim tool:jobs "BUSY-poll" job_kill')
    const text = await system()
    expect(text).not.toMatch(/workflow|Track every background job/)
    expect(text).toContain(`\n第一行\n${BRACES}\n`)
    expect(text).toMatch(/You are notified in-session.*job_kill jobs/)
    expect(await mc('section')).toMatch(/tool:workflow +\d+ +0 +hide \(all\)/)

    await mc('section off all hide')
    expect(await system()).toMatch(/第一行[^]*workflow/)
    await mc(`section off tool:${SHELL},tool:jobs`)
    expect(await system()).toBe(stock)
  })

  test("dropping a rule takes back one thing: first the user's own, then the diet's", async () => {
    await mc('section diet')
    const dieted = await system()
    await mc('section hide tool:read')
    await mc('section off tool:read')
    expect(await system()).toBe(dieted)
    expect(await mc('section off tool:read')).toContain('The diet no longer shortens tool:read')
    expect(await system()).toContain('offset and limit')
  })

  test('slips are refused, and hiding policy is never silent', async () => {
    expect(await refusal('section hide tool:gol')).toContain('Did you mean "tool:goal"')
    expect(await refusal('section hide tool:goal subagent')).toContain('Did you mean "subagents"')
    expect(await refusal('section trim tool:goal zebra')).toContain('No sentence')
    expect(await refusal('section off tool:goal')).toContain('has no rule')
    expect(await refusal('section off all this')).toContain('No rule matches')
    expect(await mc('section hide plan:policy')).toContain('is policy')
    expect(await mc('status')).toContain('plan:policy is policy')
  })

  test('a scope picks presets or sessions, and goes with the text that it was for', async () => {
    await mc(`persona set “你是海盗。${BRACES}”`)
    await mc('persona scope ptc')
    expect([await system(), await system('ptc')].map((text) => text.includes(`你是海盗。${BRACES}`))).toEqual([
      false,
      true,
    ])
    expect(await mc('persona set Other.')).toContain('leaves this session out')

    for (const line of ['prompt set Mine.', 'prompt scope this']) await mc(line)
    expect(await system()).not.toContain('Mine.')
    for (const line of ['prompt off', 'prompt set For everyone.']) await mc(line)
    expect(await system()).toMatch(/For everyone\.$/)
  })

  test('a prompt file is read as saved and again when it changes; a bad one is reported and the turn goes on', async () => {
    const { workspace } = rig().home
    const session = await rig().open()
    writeFiles(workspace, { 'my rules.md': '\uFEFF用中文回答。\r\n第二行\r\n' })
    await mc(`prompt set ${BRACES}`)
    await mc('prompt file my rules.md')
    const edit = () => (writeFiles(workspace, { 'my rules.md': 'Second.' }), { tool: 'job_list' })
    const { first, last } = await session.say('edit in mid-turn', [edit])
    expect(first.system.endsWith(`\n\n${BRACES}\n\n用中文回答。\n第二行`)).toBe(true)
    expect(currentSystem(last)).toMatch(/Second\.$/)

    writeFiles(workspace, { 'my rules.md': 'x'.repeat(300_000) })
    expect(currentSystem((await session.say('too big')).first)).not.toContain('xxx')
    expect(await session.command('/mc')).toMatch(/rules\.md: 300000 bytes is over the limit/)
    rmSync(join(workspace, 'my rules.md'))
    expect(await session.command('/mc')).toContain('rules.md: no such file')
  })
})

describe('stored settings', () => {
  const store = (text: string) => (
    mkdirSync(join(storePath(), '..'), { recursive: true }),
    writeFileSync(storePath(), text)
  )

  test("format 1 opens whole, and its copy of the old diet becomes today's", async () => {
    const shadow = { name: 'tool:read', scope: ['all'], rule: 'shadow', text: 'Stored section.' }
    const kept = {
      lazy: { enabled: true, mode: 'stable', keep: ['web_*'], hide: ['glob'] },
      toolDiet: true,
      prompt: { text: 'Stored layer.', file: '', scope: ['all'] },
      persona: { text: 'Stored persona.', scope: ['standard'] },
      promptProfiles: [{ text: 'Saved.', file: '', scope: ['subagents'], name: 'saved' }],
    }
    const oldDiet = [
      { name: 'tool:web_search', rule: 'trim', keep: ['cite'], scope: ['all'] },
      { name: 'tool:edit', rule: 'trim', keep: ['first'], scope: ['all'] },
    ]
    store(
      `\uFEFF${JSON.stringify({ version: 1, ...kept, sections: [...oldDiet, shadow] }, null, 2).replaceAll('\n', '\r\n')}`,
    )
    expect(await system()).toMatch(
      /Stored persona[^]*Stored section[^]*before you edit it[^]*web_search results are external, untrusted[^]*Stored layer/,
    )
    await mc('resume')
    expect(JSON.parse(readFileSync(storePath(), 'utf8'))).toMatchObject({
      version: 2,
      ...kept,
      sectionDiet: true,
      sections: [shadow],
    })
  })

  test('two hosts that write at once lose nothing, nor does one that is killed among its writes', async () => {
    await using other = await boot({ root: rig().home.root })
    const sessions = [blank, await other.open()]
    const keptNow = () => JSON.parse(readFileSync(storePath(), 'utf8')).lazy.keep
    const names = Array.from({ length: 8 }, (_, index) => `tool_${index}`)
    await Promise.all(names.map((name, index) => sessions[index % 2].command(`/mc lazy keep ${name}`)))
    expect(keptNow().toSorted()).toEqual(names)

    const confirmed = []
    const writes = names.map((name) =>
      sessions[1].command(`/mc lazy keep late_${name}`).then(() => confirmed.push(`late_${name}`)),
    )
    await Promise.any(writes)
    await other.host.stop('SIGKILL')
    await Promise.allSettled(writes)
    // As the killed host leaves it, if it did not happen to hold the lock.
    mkdirSync(`${storePath()}.lock`, { recursive: true })
    await mc('lazy keep survivor')
    expect(keptNow()).toEqual(expect.arrayContaining([...names, ...confirmed, 'survivor']))
  })

  test('a file that cannot be read is reported and left as it is', async () => {
    for (const broken of ['{ "version": 1, "lazy": ', '{ "version": 3 }', '{ "version": 2, "lazy": { "mode": 3 } }']) {
      store(broken)
      expect(await mc('')).toContain(storePath())
      expect(await refusal('on')).toContain('Nothing was saved')
      expect(readFileSync(storePath(), 'utf8')).toBe(broken)
    }
  })
})

test('the cards and the settings form, in the Chinese UI', async () => {
  await using web = await openPage(rig(), { locale: 'zh-CN', colorScheme: 'dark' })
  const { page } = web
  const cardText = () => web.card().innerText()
  await web.send('/mc on')
  await expect.poll(cardText).toContain('已开启')
  await web.send('/mc lazy list')
  await web.card().getByRole('searchbox').fill('job_*')
  await expect.poll(() => web.card().locator('tbody tr').count()).toBe(3)

  for (const line of ['prompt set Be brief.', 'persona set A pirate.', 'section hide tool:goal']) await mc(line)
  await web.send('你好')
  await page.getByText('done', { exact: true }).waitFor()
  await web.send('/mc')
  await expect.poll(cardText).toMatch(/本会话：1 次请求[^]*缓存命中[^]*已节省（估算）/)
  expect(await web.card().getByRole('slider').getAttribute('aria-valuetext')).toMatch(/^第 1 步: [\d.]+K$/)
  await web.screenshot('mc-status')
  const isOnTop = (title) => {
    const { x, y } = title.getBoundingClientRect()
    return title.contains(document.elementFromPoint(x + 4, y + 4))
  }
  await expect.poll(() => web.card().locator('strong').evaluate(isOnTop)).toBe(true)
  await page.setViewportSize({ width: 390, height: 800 })
  await expect.poll(() => web.card().evaluate((card) => card.scrollWidth <= card.clientWidth)).toBe(true)
  await web.screenshot('mc-status-narrow')
  await page.setViewportSize({ width: 1280, height: 800 })

  await web.openPlugin('极致精简')
  const lazy = page.getByRole('switch', { name: /按需工具/ })
  await expect.poll(() => lazy.getAttribute('aria-checked')).toBe('true')
  expect(await page.getByLabel(/prompt\.text/).inputValue()).toBe('Be brief.')
  expect(await page.getByLabel(/sections/).inputValue()).toContain('name: tool:goal')
  await web.screenshot('mc-settings')
  await lazy.click()
  await page.getByLabel(/prompt\.text/).fill('From the form.')
  await page.getByRole('button', { name: '保存' }).click()
  await expect.poll(() => mc('prompt').catch(String)).toContain('From the form.')
  const request = await firstRequest(rig())
  expect(toolNames(request)).toContain('workflow')
  expect(request.system).toMatch(/A pirate\.[^]*From the form\.$/)
  expect(web.errors).toEqual([])
})

test('after /mc off, the form switches on only what the user ticks', async () => {
  await using own = await boot({ plugins: ['max-compact'] })
  const session = await own.open()
  await session.command('/mc on')
  await session.command('/mc off')
  await own.host.api.rpc('dsh-lean/max-compact/save-settings', { 'lazy.enabled': true })
  const fields = await own.host.api.rpc('dsh-lean/max-compact/settings')
  expect(Object.fromEntries(fields.map(({ key, value }) => [key, value]))).toMatchObject({
    'lazy.enabled': true,
    diet: false,
  })
  expect(toolNames(await firstRequest(own))).toContain('mc_call')
})
