// The planner, the gateway's logic and the session's record, with no host.
import { globSync, readFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { syntheticTools } from '@dsh-lean/testkit'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Config } from '../src/config.ts'
import { holdBack } from '../src/gateway/call.ts'
import { discover } from '../src/gateway/discover.ts'
import { manualOf } from '../src/gateway/manuals.ts'
import { indexEntries, writeIndex } from '../src/gateway/schemas.ts'
import { shorten } from '../src/plan/diet.ts'
import { planSections, trim } from '../src/plan/sections.ts'
import { planTools } from '../src/plan/tools.ts'
import { SESSION_RECORD, topics } from '../src/session.ts'
import { merge } from '../src/settings.ts'
import { ON } from './support.ts'

const tool = (name, description = `The ${name} tool.`, properties = {}, more = {}) => ({
  name,
  description,
  parameters: { type: 'object', properties, ...more },
})
const catalogOf = (tools) => ({
  inherited: new Map([...tools, tool('mc_call'), tool('mc_discover')].map((each) => [each.name, each])),
  own: new Map(),
})
const settingsOf = (row) => merge(Config.schema.parse(row))
const NOTHING = { lastTools: [], activated: [], canRead: () => false, wasTold: () => false }
const FACTS = { takesAddedTools: false, underAutoReview: false, canHideOwnTools: true }
const boxOf = (tools) => ({
  ...planTools(catalogOf(tools), settingsOf({ lazy: { enabled: true, hide: '*' } }), NOTHING, FACTS),
  guidanceOf: () => [],
})
const many = (count) =>
  syntheticTools(count).map(({ name, description, inputSchema }) => ({
    name: `mcp__big__${name}`,
    description,
    parameters: inputSchema,
  }))

const name = fc.stringMatching(/^(mcp__[a-z]{1,12}__)?[a-z]{1,6}(_[a-z]{1,6})?$/)
const prose = fc.oneof(fc.lorem({ mode: 'sentences' }), fc.string({ unit: 'grapheme' }))

describe('the diet', () => {
  test('never changes a tool whose words it does not know, whatever its name', async () => {
    await fc.assert(
      fc.property(fc.oneof(name, fc.constantFrom('bash', 'read', 'constructor')), prose, (called, text) => {
        const unknown = tool(called, `${text} This cannot be undone.`, {
          amount: { description: 'In cents, not dollars.' },
        })
        expect(shorten(unknown)).toBe(unknown)
      }),
    )
  })

  test("leaves a section whole when its wording changes, under the diet or a user's trim", () => {
    const settings = settingsOf({ diet: true, sections: [{ name: 'tool:write', rule: 'trim', keep: 'first' }] })
    const sections = ['tool:edit', 'tool:write'].map((called) => ({ name: called, text: 'A new rule.' }))
    expect(planSections(sections, settings, boxOf([]), { isIn: () => true, layer: '' }).texts.size).toBe(0)
  })

  test('a trim that keeps every sentence loses nothing', async () => {
    await fc.assert(fc.property(fc.array(prose), (parts) => trim(parts.join('\n'), ['']) === parts.join('\n').trim()))
  })
})

describe('the tool list', () => {
  const tools = many(300)
  const names = tools.map((each) => each.name)

  test('only ever grows, stays within 128, and in auto mode changes only for a model that takes additions', async () => {
    const [catalog, settings] = [catalogOf(tools), settingsOf(ON)]
    await fc.assert(
      fc.property(fc.boolean(), fc.array(fc.subarray(names, { maxLength: 40 })), (takesAddedTools, searches) => {
        let seen = NOTHING
        for (const found of [[], ...searches]) {
          const activated = [...new Set([...seen.activated, ...found])]
          const { listing } = planTools(catalog, settings, { ...seen, activated }, { ...FACTS, takesAddedTools })
          expect(seen.lastTools.filter((sent) => !listing.includes(sent))).toEqual([])
          expect(listing.length).toBeLessThanOrEqual(takesAddedTools ? 128 : 2)
          seen = { ...seen, activated, lastTools: listing }
        }
      }),
      { numRuns: 30 },
    )
  })

  test('has an index that is bounded, and the same in any order', async () => {
    await fc.assert(
      fc.property(fc.uniqueArray(name, { maxLength: 400, size: 'max' }), (all) => {
        const index = writeIndex(indexEntries(all))
        expect(index.length).toBeLessThan(920)
        expect(writeIndex(indexEntries(all.toReversed()))).toBe(index)
      }),
      { numRuns: 30 },
    )
  })
})

describe('a first call', () => {
  test.each([
    ['a pattern', { title: { type: 'string', pattern: String.raw`^[\w\- ]+$` } }, {}, { title: '标题' }],
    ['an enum on an array', { tags: { type: 'array', enum: ['a', 'b'] } }, {}, { tags: ['a'] }],
    ['allOf', {}, { additionalProperties: false, allOf: [{ properties: { a: {} } }] }, { a: 1 }],
    ['a default', { size: { default: 1 } }, { required: ['size'] }, {}],
    ['overlapping oneOf', { n: { oneOf: [{ type: 'integer' }, { type: 'number' }] } }, {}, { n: 1 }],
    ['a broken reference', { n: { $ref: '#/nowhere' } }, {}, { n: 1 }],
  ])('is not held back by %s', async (_, properties, more, input) => {
    expect(await holdBack(boxOf([tool('odd', 'Odd.', properties, more)]), 'odd', input)).toBeUndefined()
  })

  test.each(['Requires confirmation above 10000.', 'Deletes a branch. This cannot be undone.', '删除后不可恢复。'])(
    'waits for "%s" to be read',
    async (rule) => {
      expect((await holdBack(boxOf([tool('odd', rule)]), 'odd', {})).lines.join('\n')).toContain(rule)
    },
  )
})

describe('a search', () => {
  const box = boxOf([
    tool('mcp__hub__get_me', 'Details of the authenticated account'),
    tool('mcp__hub__list_commits', 'List the commits of a branch'),
    tool('mcp__hub__react', 'Add a reaction', {
      content: { enum: ['rocket'] },
      on: { items: { description: 'A milestone' } },
    }),
    tool('mcp__sky__forecast', '获取城市的天气预报'),
    tool('job_list', 'List background jobs'),
    tool('workflow', 'Writes style={{ color: 1 }}'),
  ])
  const search = async (query) => (await discover(box, query)).text

  test.each([
    ['rocket', 'mcp__hub__react'],
    ['milestone', 'mcp__hub__react'],
    ['查询天气', 'mcp__sky__forecast'],
    ['weather forecast', 'mcp__sky__forecast'],
    ['后台任务', 'job_list'],
    ['Forecast', 'mcp__sky__forecast'],
    ['mcp__hub__list_*', 'mcp__hub__list_commits'],
    ['workflw', 'workflow'],
    ['workflow, job_list', 'workflow'],
  ])('for %s leads with %s', async (query, expected) => {
    expect(/\{"name":"([^"]+)"/.exec(await search(query))?.[1]).toBe(expected)
  })

  test.each(['who am I', '订阅', ''])('for "%s" gives names to choose from, and no schema', async (query) => {
    expect(await search(query)).toMatch(/^No tool clearly fits[^{]*get_me[^{]*$/)
  })

  test('says which language to use, and refuses an endless query', async () => {
    expect(await search('订阅')).toContain('search in English')
    await expect(search('x'.repeat(2001))).rejects.toThrow('over 2000 characters')
  })

  test('among 5,000 tools finds the one, in a short answer', async () => {
    const { text } = await discover(boxOf(many(5000)), 'approve payroll in region 17')
    expect(text).toContain('{"name":"mcp__big__approve_payroll_r17"')
    expect(text.length).toBeLessThan(3500)
  })
})

test('a log of release 0.1.0, which has no topics, gives its activations and manuals', () => {
  const [found, failed, quoted] = ['job_list', 'get_goal', 'web_search'].map((called) => manualOf(tool(called)))
  const step = (callId, called, input, text) => [
    { type: 'tool/call', data: { callId, name: called, arguments: JSON.stringify(input) } },
    { type: 'tool/result', data: { message: { source: { callId }, content: [{ type: 'text', text }] } } },
  ]
  const events = [
    { type: 'request/header', data: { header: { tools: [tool('mc_discover'), tool('mc_call')] } } },
    ...step('a', 'mc_discover', { query: 'jobs' }, `Run with mc_call:\n${found}\nGuidance: Track jobs.`),
    ...step('b', 'mc_call', { name: 'get_goal' }, `Error: no goal\n${failed}`),
    ...step('c', 'mc_call', { name: 'web_fetch' }, quoted),
  ]
  const state = events.reduce(
    (last, event, seq) => SESSION_RECORD.onEvent(last, { ...event, seq }),
    SESSION_RECORD.initial,
  )
  expect(state.activated).toEqual(['job_list', 'get_goal', 'web_fetch'])
  expect(state.told).toEqual({
    [topics.manual('job_list', found)]: 2,
    [topics.guidance('Guidance: Track jobs.')]: 2,
    [topics.manual('get_goal', failed)]: 4,
  })
})

test('bad config is refused with plugin, key, value and what is allowed', () => {
  const { issues } = Config['~standard'].validate({ lazy: { mode: 'fast', enable: true } })
  expect(issues.map(({ message }) => message).join()).toMatch(
    /max-compact: lazy\.mode is "fast".*auto.*stable.*native.*Did you mean "enabled"/,
  )
})

test('imports run one way, down this list', () => {
  const order =
    'index.ts client host.ts commands plan gateway bill presets session.ts settings.ts config.ts tool-names.ts locales names.ts'.split(
      ' ',
    )
  const source = join(import.meta.dirname, '../src')
  const placeOf = (path) => order.indexOf(path.split(sep)[0])
  const files = globSync('**/*.{ts,tsx}', { cwd: source })
  const upward = files.flatMap((file) =>
    [...readFileSync(join(source, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)]
      .filter(([, target]) => placeOf(join(dirname(file), target)) < placeOf(file))
      .map(([, target]) => `${file} imports ${target}`),
  )
  expect(files.filter((file) => placeOf(file) < 0)).toEqual([])
  expect(upward).toEqual([])
})
