import { applyPatch } from 'diff'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Config, type Settings } from '../src/config.ts'
import { unifiedDiff } from '../src/files/diff.ts'
import { readWindow } from '../src/files/window.ts'
import type { Workspace } from '../src/files/workspace.ts'
import { buildPrompt, type Question } from '../src/prompt/build.ts'
import { languageOf, syntaxOf } from '../src/prompt/language.ts'
import { redactorFor } from '../src/secrets/redact.ts'
import { statusOf } from '../src/status.ts'
import { replaceFindings } from '../src/store/findings.ts'
import { numberedLines } from './fixtures/asking.ts'
import { bodyOf, deepSeekKey, keyBlock, password } from './fixtures/secrets.ts'

type Files = Record<string, string | Buffer>

function workspaceOf(files: Files, committed: Files): Workspace {
  return {
    async open(path) {
      const [now, was] = [files[path], committed[path]]
      if (now === undefined) throw Object.assign(new Error(), { code: 'FS_NOT_FOUND' })
      return {
        path,
        read: async (offset, length) => Buffer.from(now).subarray(offset, offset + length),
        committed: async () => (was === undefined ? undefined : Buffer.from(was)),
      }
    },
  }
}

async function build(
  files: Files,
  question: Partial<Question> = {},
  settings: Partial<Settings> = {},
  committed: Files = {},
) {
  const all = { question: 'Why does it fail?', files: Object.keys(files).map((path) => ({ path })), ...question }
  const built = await buildPrompt(all, workspaceOf(files, committed), { ...Config.schema.parse({}), ...settings })
  return { ...built, ...built.draft, status: statusOf({ ...built.draft, id: '', number: 1, by: 'model' }, true) }
}

const codeOf = (prompt: string) =>
  [...prompt.matchAll(/^ *(\d+)\| ?(.*)$/gm)].map(([, number, text]) => [Number(number), text])

describe('an excerpt', () => {
  test('has the true lines of any span, whatever the line ends and the encoding', async () => {
    const line = fc.string({ unit: fc.constantFrom('a', ' ', '`', '中', '😀', '\t'), maxLength: 8 })
    const file = fc.array(line, { minLength: 1, maxLength: 30 })
    const ending = fc.constantFrom('\n', '\r\n')
    await fc.assert(
      fc.asyncProperty(
        file,
        fc.nat(),
        fc.nat(9),
        ending,
        fc.constantFrom('utf8', 'utf16le'),
        async (lines, skip, more, eol, encoding) => {
          const start = (skip % lines.length) + 1
          const files = [{ path: 'a.txt', start, end: start + more }]
          const { text } = await build({ 'a.txt': Buffer.from(`\ufeff${lines.join(eol)}${eol}`, encoding) }, { files })
          expect(codeOf(text)).toEqual(lines.map((one, index) => [index + 1, one]).slice(start - 1, start + more))
        },
      ),
    )
  })

  test('is the same however its file arrives', async () => {
    const file = fc.string({ unit: fc.constantFrom('a', '\n', '\r\n'), maxLength: 40 })
    const read = (text: string, start: number, size: number) => {
      async function* chunks() {
        for (let at = 0; at < text.length; at += size) yield text.slice(at, at + size)
      }
      return readWindow({ skipped: 0, chunks }, { start, lines: 3, chars: 9, margin: { before: 4, after: 4 } })
    }
    await fc.assert(
      fc.asyncProperty(file, fc.nat(5), fc.nat(5), async (text, skip, size) => {
        const { opening: _, ...whole } = await read(text, skip + 1, 100)
        expect(await read(text, skip + 1, size + 1)).toMatchObject(whole)
      }),
    )
  })

  test.each([32_000, 900_000])('with a data URI of %i characters loses only the rest of that line', async (length) => {
    const { text, status } = await build({
      'a.html': `<p>\n<img src="data:image/png;base64,${'iVBO'.repeat(length / 4)}">\n</p>\n`,
    })
    expect(codeOf(text)).toEqual([
      [1, '<p>'],
      [2, `<img src="data:image/png;base64,${'iVBO'.repeat(6)}[… ${length - 22} more characters on this line]`],
      [3, '</p>'],
    ])
    expect(text).not.toContain('cut here')
    expect(status).toContain('a.html: line 2 is too long, and cut.')
  })

  // A block has 2 ** 18 bytes, so these put a CRLF on, before and across the end of one.
  test.each([-2, -1, 0])('counts the rest of a line that ends %i bytes from the end of a block', async (shift) => {
    const line = `${'a '.repeat(2 ** 19)}中`.padEnd(6 * 2 ** 20 - 2 + shift, ' b')
    const { text } = await build({ 'a.txt': `${line}\r\nend\r\n` })
    const [, shown = '', more] = /^1\| (.*)\[… (\d+) more characters on this line\]\n2\| end$/m.exec(text) ?? []
    expect(shown.length + Number(more)).toBe(line.length)
  })

  test('far into a file has the true lines', async () => {
    const log = Array.from({ length: 600_000 }, (_, index) => `第 ${index + 1} 行\n`).join('')
    const { text } = await build({ 'a.log': log }, { files: [{ path: 'a.log', start: 599_999 }] })
    expect(codeOf(text)).toEqual([599_999, 600_000].map((number) => [number, `第 ${number} 行`]))
  })

  test('with a long line of code spends the room on it', async () => {
    const { text } = await build({ 'a.js': `${'f(a, b); '.repeat(9000)}\nend()\n` })
    expect(text).toContain('\n2| end()\n')
    expect(text.length).toBeGreaterThan(29_900)
    expect(text.length).toBeLessThanOrEqual(30_000)
  })

  test('that shrinks to fit once its secrets are out still says that it is cut', async () => {
    const { items } = await build({ 'a.log': `token=${deepSeekKey().repeat(20)}\n`.repeat(300) })
    expect(items).toMatchObject([{ state: 'cut' }])
  })

  test('ends at 20,000 secrets, and says so', async () => {
    const limits = { maxPromptChars: 2_000_000, maxFileChars: 2_000_000, maxSnippetLines: 30_000 }
    const { items } = await build({ 'a.log': numberedLines(21_000, `pw=${password}`) }, {}, limits)
    expect(items).toMatchObject([{ state: 'cut', lines: [1, 20_001], notes: [{ en: 'at 20000 secrets' }, {}] }])
  })

  test.each([3, 4, 9])('that holds %i backticks gets a longer fence', async (count) => {
    const fence = '`'.repeat(count)
    const { text } = await build({ 'a.md': fence })
    expect(text).toContain(`\n${fence}\`markdown\n1| ${fence}\n${fence}\`\n`)
  })

  test('that starts inside a key block shows none of it', async () => {
    const files = [{ path: 'a.py', start: 10, end: 14 }]
    const { text, findings } = await build({ 'a.py': `KEY = """\n${keyBlock()}\n"""` }, { files })
    expect(codeOf(text)).toEqual([10, 11, 12, 13, 14].map((number) => [number, '[REDACTED:private-key-1]']))
    expect(findings.map(({ line }) => line)).toEqual([10, 11, 12, 13, 14])
  })

  test('that is cut inside a token shows none of it', async () => {
    const { text } = await build({ 'a.js': `${'x'.repeat(89)} ${deepSeekKey()}` }, {}, { maxFileChars: 100 })
    expect(text).toContain('x [… 21 more characters on this line]\n```')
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
  async function diffOf(before: string, after: string) {
    const diff = await unifiedDiff('a.txt', before, after)
    return diff.lines
      .map(redactorFor([diff]))
      .map(({ text }) => `${text}\n`)
      .join('')
  }

  test.each([
    [
      'a\r\nb\r\n',
      'The text is unchanged, but the file is now saved as UTF-8, CRLF, and the last commit has it as UTF-8, LF.',
    ],
    ['a\r\nb\n', 'now saved as UTF-8, LF + 1 CRLF,'],
    ['\ufeffa\nb\n', 'now saved as UTF-8 BOM, LF,'],
    ['a\r\nc\r\n', 'The file is now saved as UTF-8, CRLF, and the last commit has it as UTF-8, LF.\n\n```diff'],
  ])('says how %j is saved', async (now, said) => {
    const { text } = await build({ 'a.txt': now }, { diff: true }, {}, { 'a.txt': 'a\nb\n' })
    expect(text).toContain(said)
    expect(text).not.toContain('No uncommitted changes')
  })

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
    expect(diff).toContain('\n-[REDACTED:private-key-2]\n+[REDACTED:private-key-1]\n')
    expect(body.filter((line) => diff.includes(line))).toEqual([])
  })

  test('of too many lines is refused', async () => {
    await expect(diffOf(numberedLines(1500, 'a'), numberedLines(1500, 'b'))).rejects.toThrow('2000 changed lines')
  })
})

describe('secrets', () => {
  test('one found in a removed line goes from the question, other files and the name of a missing one', async () => {
    const files = { 'a.yml': 'url: ${URL}\n', 'b.log': `one\ntwo ${password}\n` }
    const asked = [...Object.keys(files), `${password}.txt`].map((path) => ({ path }))
    const question = { question: `Is ${password} wrong?`, files: asked, diff: true }
    const { draft, status } = await build(files, question, {}, { 'a.yml': `url: redis://:${password}@cache\n` })
    expect(JSON.stringify([draft, status])).not.toContain(password)
    expect(draft.findings).toMatchObject([
      { number: 1, name: { en: 'Task' }, line: 1 },
      { number: 1, name: 'b.log', line: 2 },
      { number: 1, name: { en: 'a.yml (diff)' }, line: 1 },
    ])
  })

  test('each finding points at its mark, and putting all back gives the true lines', async () => {
    const piece = fc.constantFrom(
      '\n',
      ' ',
      '```',
      '😀',
      ` password="${password}" `,
      ` ${deepSeekKey()} `,
      ' [REDACTED:password-1] ',
    )
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: piece, minLength: 1, maxLength: 30 }), async (content) => {
        const { text, findings, originals } = await build({ 'a.txt': `${content}.` }, { question: `Why?${content}` })
        for (const { start, end, kind, number } of findings)
          expect(text.slice(start, end)).toBe(`[REDACTED:${kind}-${number}]`)
        const restored = replaceFindings({ text, findings }, (_, index) => originals[index])
        expect(codeOf(restored.text).map(([, line]) => line)).toEqual(`${content}.`.split('\n'))
      }),
    )
  })
})

describe('a typed task', () => {
  const files = { 'src/cart.js': numberedLines(50), 'my notes.md': 'a note' }
  const typed = (question: string) => build(files, { question, isTyped: true })

  test.each([
    ['why is @src/cart.js wrong?', [['src/cart.js', [1, 50]]]],
    [
      'See (@src/cart.js:10-40), and @"my notes.md".',
      [
        ['src/cart.js', [10, 40]],
        ['my notes.md', [1, 1]],
      ],
    ],
    ['为什么@src/cart.js会出错', [['src/cart.js', [1, 50]]]],
    ['Look at @src/cart.js.', [['src/cart.js', [1, 50]]]],
    ['Is @src/crat.js wrong?', [['src/crat.js', undefined]]],
    ['Ask ada@example.md why @Override and @babel/core fail\n  at @scope/name/index.js', []],
  ])('%j attaches its files', async (question, expected) => {
    expect((await typed(question)).items.map(({ name, lines }) => [name, lines])).toEqual(expected)
  })

  test('over the limit is kept whole, with its file', async () => {
    const task = `Why does @src/cart.js log this?\n${numberedLines(4000, 'error').trim()}`
    const { text, items } = await typed(task)
    expect(text).toContain(task)
    expect(items).toMatchObject([{ state: 'whole' }, { notes: [{ en: expect.stringContaining('kept whole') }] }])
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
