import { applyPatch } from 'diff'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Config, type Settings } from '../src/config.ts'
import { unifiedDiff } from '../src/files/diff.ts'
import type { Workspace } from '../src/files/workspace.ts'
import { buildPrompt, type Question } from '../src/prompt/build.ts'
import { languageOf, syntaxOf } from '../src/prompt/language.ts'
import { numberedLines } from './fixtures/asking.ts'
import { bodyOf, deepSeekKey, keyBlock } from './fixtures/secrets.ts'

function workspaceOf(files: Record<string, string>, chunkSize: number): Workspace {
  async function* chunks(text = '') {
    for (let at = 0; at < text.length; at += chunkSize) yield text.slice(at, at + chunkSize)
  }
  return {
    open: async (path) => ({
      path,
      stream: async () => ({ skipped: 0, chunks: chunks(files[path]) }),
      committed: async () => undefined,
    }),
  }
}

function build(
  files: Record<string, string>,
  question: Partial<Question> = {},
  { chunkSize = 4096, ...settings }: Partial<Settings> & { chunkSize?: number } = {},
) {
  const all = { question: 'Why does it fail?', files: Object.keys(files).map((path) => ({ path })), ...question }
  return buildPrompt(all, workspaceOf(files, chunkSize), { ...Config.schema.parse({}), ...settings })
}

const codeOf = (prompt: string) =>
  [...prompt.matchAll(/^ *(\d+)\| ?(.*)$/gm)].map(([, number, text]) => [Number(number), text])

describe('an excerpt', () => {
  test('has the true lines of any span, whatever the line ends and however the file arrives', async () => {
    const line = fc.string({ unit: fc.constantFrom('a', ' ', '`', '中', '😀', '\t'), maxLength: 8 })
    const file = fc.array(line, { minLength: 1, maxLength: 30 })
    const ending = fc.constantFrom('\n', '\r\n')
    await fc.assert(
      fc.asyncProperty(file, fc.nat(), fc.nat(9), ending, fc.nat(40), async (lines, skip, more, eol, size) => {
        const start = (skip % lines.length) + 1
        const files = [{ path: 'a.txt', start, end: start + more }]
        const { text } = await build({ 'a.txt': lines.join(eol) + eol }, { files }, { chunkSize: size + 1 })
        expect(codeOf(text)).toEqual(lines.map((one, index) => [index + 1, one]).slice(start - 1, start + more))
      }),
    )
  })

  test.each([3, 4, 9])('that holds %i backticks gets a longer fence', async (count) => {
    const fence = '`'.repeat(count)
    const { text } = await build({ 'a.md': fence })
    expect(text).toContain(`\n${fence}\`markdown\n1| ${fence}\n${fence}\`\n`)
  })

  test('that starts inside a key block shows none of it', async () => {
    const files = [{ path: 'a.py', start: 10, end: 14 }]
    const { text, items } = await build({ 'a.py': `KEY = """\n${keyBlock()}\n"""` }, { files })
    expect(codeOf(text)).toEqual([10, 11, 12, 13, 14].map((number) => [number, '[REDACTED:privatekey]']))
    expect(items[0]?.secrets).toBe(1)
  })

  test('that is cut inside a token shows none of it', async () => {
    const { text } = await build({ 'a.js': `${'x'.repeat(89)} ${deepSeekKey()}` }, {}, { maxFileChars: 100 })
    expect(text).toContain('x [REDACTED:deepseek]\n```\n\n[… cut in mid-line')
  })

  test.each([
    [{ maxSnippetLines: 10 }, 10],
    [{ maxFileChars: 100 }, 13],
  ])('ends at a line end under %o', async (settings, last) => {
    const { text, items } = await build({ 'a.txt': numberedLines(50) }, {}, settings)
    expect(text).toContain(`${last}| line ${last}\n\`\`\`\n\n[… cut here`)
    expect(items).toMatchObject([{ state: 'cut', lines: [1, last], notes: [{ en: `at ${Object.keys(settings)[0]}` }] }])
  })

  test('that is exactly as long as the limit is whole', async () => {
    const { items } = await build({ 'a.txt': numberedLines(10) }, {}, { maxSnippetLines: 10 })
    expect(items).toMatchObject([{ state: 'whole', lines: [1, 10] }])
  })

  test('of an empty file says so', async () => {
    expect((await build({ '__init__.py': '' })).text).toContain('## __init__.py\n\nThe file is empty.\n\n## How')
  })
})

describe('over budget', () => {
  test('small files stay whole and large ones share the rest', async () => {
    const { text, items } = await build(
      { 'a.txt': numberedLines(400), 'b.txt': numberedLines(5), 'c.txt': numberedLines(300) },
      {},
      { maxPromptChars: 4000 },
    )
    const [a = 0, b, c = 0] = items.map(({ lines }) => lines?.[1])
    expect(items.map(({ state }) => state)).toEqual(['cut', 'whole', 'cut'])
    expect(b).toBe(5)
    expect(Math.abs(a - c)).toBeLessThanOrEqual(1)
    expect(text.length).toBeGreaterThan(3950)
  })

  test('the prompt fits, with its question, its closing and whole lines', async () => {
    const sizes = fc.array(fc.nat(400), { maxLength: 8 })
    await fc.assert(
      fc.asyncProperty(
        sizes,
        fc.nat(500),
        fc.integer({ min: 1000, max: 9000 }),
        async (counts, log, maxPromptChars) => {
          const files = Object.fromEntries(counts.map((count, index) => [`${index}.txt`, numberedLines(count)]))
          const { text } = await build(files, { symptom: numberedLines(log, 'error') }, { maxPromptChars })
          expect(text.length).toBeLessThanOrEqual(maxPromptChars)
          expect(text).toMatch(
            /## Task\n\nWhy does it fail\?\n[^]*do not guess\.\n- Answer in the language of the task\.\n$/,
          )
          expect(codeOf(text).filter(([number, line]) => line !== `line ${number}`)).toEqual([])
        },
      ),
    )
  })

  test.each([900, 5000])('a question of %i characters that cannot fit is refused, not cut', async (length) => {
    await expect(build({}, { question: 'x'.repeat(length) }, { maxPromptChars: 1000 })).rejects.toThrow(
      'maxPromptChars',
    )
  })

  test('files past maxFiles are left out, and a repeated one takes no place', async () => {
    const files = ['a', 'a', 'b', 'c'].map((path) => ({ path }))
    const { items } = await build({ a: '1', b: '2', c: '3' }, { files }, { maxFiles: 2 })
    expect(items.map(({ name, state }) => [name, state])).toEqual([
      ['a', 'whole'],
      ['b', 'whole'],
      ['c', 'left-out'],
    ])
  })
})

describe('a diff', () => {
  const diffOf = async (before: string, after: string) =>
    (await unifiedDiff('a.txt', before, after)).map(({ text }) => `${text}\n`).join('')

  test('turns the old text into the new', async () => {
    const text = fc.string({ unit: fc.constantFrom('a\n', 'b\n', '\n', '-', '+ c\n'), maxLength: 40 })
    await fc.assert(
      fc.asyncProperty(text, text, fc.nat(9), async (was, is, shared) => {
        const [before, after] = [numberedLines(shared) + was, numberedLines(shared) + is]
        expect(applyPatch(before, await diffOf(before, after))).toBe(after)
      }),
    )
  })

  test('shows none of a key whose middle changed', async () => {
    const body = bodyOf(keyBlock())
    const diff = await diffOf(keyBlock(), keyBlock().replace(body[12] ?? '', body[3] ?? ''))
    expect(diff).toContain('\n-[REDACTED:privatekey]\n+[REDACTED:privatekey]\n')
    expect(body.filter((line) => diff.includes(line))).toEqual([])
  })

  test('of too many lines is refused', async () => {
    await expect(diffOf(numberedLines(1500, 'a'), numberedLines(1500, 'b'))).rejects.toThrow('2000 changed lines')
  })
})

describe('the wording', () => {
  test.each([
    ['Why does it fail?', 'en'],
    ['为什么 useEffect cleanup function 会运行两次', 'zh'],
    ['useEffect 为什么运行两次？\nError: the effect ran twice in a row', 'zh'],
    ['Why is "确定取消订单吗" not shown?', 'en'],
    ['なぜ失敗しますか', 'en'],
  ])('of %j is %s', (question, language) => {
    expect(languageOf(question, 'auto')).toBe(language)
  })

  test('follows the language setting over the question', async () => {
    expect((await build({}, {}, { language: 'zh' })).text).toMatch(/## 任务\n[^]*请用中文回答。\n$/)
    expect((await build({}, { question: '为什么？' }, { language: 'en' })).text).toMatch(/Answer in English\.\n$/)
  })

  test.each([
    ['patch', 'one unified diff'],
    ['code', 'the complete code'],
    ['plan', 'a numbered plan'],
    ['explanation', 'Explain what happens'],
  ] as const)('asks for a %s', async (output, words) => {
    expect((await build({}, { output })).text).toContain(words)
  })

  test('keeps an open fence in a field from swallowing the rest', async () => {
    expect((await build({}, { tried: '```js\nretry()' })).text).toContain('````markdown\n```js\nretry()\n````\n')
  })

  test('names the language of a file', () => {
    expect(['a.TS', 'x/Makefile', 'a.go', 'LICENSE'].map(syntaxOf)).toEqual(['typescript', 'makefile', 'go', 'text'])
  })
})
