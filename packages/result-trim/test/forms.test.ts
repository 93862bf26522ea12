import { lostLines } from '@dsh-lean/testkit'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { restate } from '../src/restate.ts'
import { Chat, code, FOLDER, readResult } from './support.ts'

const FILE = code(40)

describe('a read', () => {
  test('refers to what stayed, by the numbers that each read gave it', () => {
    const chat = new Chat()
    chat.read('a.ts', FILE)
    expect(chat.read('a.ts', FILE.toSpliced(20, 1, '  first()', '', '  second()'))).toMatchInlineSnapshot(`
      "<path>a.ts</path>
      <type>file</type>
      <content>
      [read #2]
      [lines 1-20 unchanged: see read #1 above]
      21   first()

      23   second()
      [lines 24-42 unchanged: see lines 22-40 of read #1 above]

      (End of file - total 42 lines)
      (Reading the same range again shows every line.)
      </content>"
    `)
  })

  const bodyOf = (text: string) => text.split('\n').slice(4, -4)
  const [A, B] = [code(12, 'a'), code(12, 'b')]

  test.each([
    [
      'in the middle',
      FILE.toSpliced(9, 1),
      [
        '[lines 1-9 unchanged: see read #1 above]',
        '[line 10 of read #1 is no longer here]',
        '[lines 10-39 unchanged: see lines 11-40 of read #1 above]',
      ],
    ],
    [
      'at the top',
      FILE.slice(2),
      ['[lines 1-2 of read #1 are no longer here]', '[lines 1-38 unchanged: see lines 3-40 of read #1 above]'],
    ],
    [
      'at the end',
      FILE.slice(0, -1),
      ['[lines 1-39 unchanged: see read #1 above]', '[line 40 of read #1 is no longer here]'],
    ],
    [
      'beside lines that are shown',
      FILE.toSpliced(1, 1),
      [
        `1 ${FILE[0]}`,
        '[line 2 of read #1 is no longer here]',
        '[lines 2-39 unchanged: see lines 3-40 of read #1 above]',
      ],
    ],
  ])('tells of a removal %s', (_, changed, body) => {
    const chat = new Chat()
    chat.read('a.ts', FILE)
    expect(bodyOf(chat.read('a.ts', changed))).toEqual(body)
  })

  test('tells of a move, and of the move back', () => {
    const chat = new Chat()
    chat.read('a.ts', [...A, ...B])
    expect(bodyOf(chat.read('a.ts', [...B, ...A]))).toEqual([
      '[lines 1-12 unchanged: see lines 13-24 of read #1 above]',
      '[lines 13-24 moved or copied here: from lines 1-12 of read #1]',
      '[lines 13-24 unchanged: see lines 1-12 of read #1 above]',
    ])
    expect(chat.read('a.ts', [...A, ...B])).toContain('[lines 13-24 moved or copied here: from lines 1-12 of read #2]')
  })

  test.each([
    ['an addition', FILE.toSpliced(20, 0, 'added()'), '[line 21 of read #2 is no longer here]'],
    ['a replacement', FILE.with(20, 'replaced()'), `21 ${FILE[20]}`],
    ['a removal', FILE.toSpliced(20, 1), `21 ${FILE[20]}`],
  ])('shows that %s was undone', (_, changed, sign) => {
    const chat = new Chat()
    chat.read('a.ts', FILE)
    chat.read('a.ts', changed)
    expect(bodyOf(chat.read('a.ts', FILE))[1]).toBe(sign)
  })

  test('takes no block that resembles a distant one for a move', () => {
    const chat = new Chat()
    chat.read('a.ts', [...A, ...FILE, ...B, ...A], 13)
    expect(chat.read('a.ts', [...A, ...FILE, ...B, ...A], 1, 40)).not.toMatch(/moved|no longer/)
  })

  test('takes no line outside its range for a removal', () => {
    const chat = new Chat()
    chat.read('a.ts', FILE)
    expect(bodyOf(chat.read('a.ts', FILE, 11, 12))).toEqual(['[lines 11-22 unchanged: see read #1 above]'])
  })

  test('never refers to a reference, or to another file', () => {
    const chat = new Chat()
    chat.read('a.ts', FILE)
    chat.read('a.ts', [...FILE, 'one'])
    expect(chat.read('a.ts', [...FILE, 'two'])).toContain('[lines 1-40 unchanged: see read #1 above]')
    expect(chat.read('b.ts', FILE)).not.toContain('unchanged')
  })

  test.each([
    ['the same range', 1, 40],
    ['lines that were left out', 11, 12],
  ])('is whole when the model asks again for %s', (_, offset, limit) => {
    const chat = new Chat()
    chat.read('a.ts', FILE)
    expect(chat.read('a.ts', FILE)).toContain('unchanged')
    expect(chat.read('a.ts', FILE, offset, limit)).not.toContain('unchanged')
  })

  test('is whole after an edit that did not match', () => {
    const chat = new Chat()
    chat.read('a.ts', FILE)
    chat.call('edit', {}, 'Error: old_string was not found in "a.ts"', true)
    expect(chat.read('a.ts', FILE)).not.toContain('unchanged')
  })

  test('keeps the path of a file beside the folder', () => {
    const beside = readResult('a.ts', FILE).replace(FOLDER, `${FOLDER}-old`)
    expect(new Chat().call('read', {}, beside)).toContain(`<path>${FOLDER}-old/a.ts</path>`)
  })
})

describe('other output', () => {
  const COLOURED = `\x1b[31mFAIL\x1b[0m ${FOLDER}/src/a.ts:3\n${FOLDER}/src/a.ts:3:7: expected ${FOLDER}/b\n`
  const JSON_TEXT = '{\n  "id": 12345678901234567890,\n  "title": "a  \\"b\\"",\n  "tags": [\n    1.50\n  ]\n}\n'
  const MATCHES = `src/cart.ts:3:\t${FOLDER}/x:1\nsrc/cart.ts:9:  b\nsrc/cart.ts:12:\x1b[0m\nsrc/one.ts:4:c\n`

  test.each([
    ['npm test 2>&1 | tail -20', COLOURED, `FAIL ${FOLDER}/src/a.ts:3\n./src/a.ts:3:7: expected ${FOLDER}/b\n`],
    ['cd web && npm test', COLOURED, `FAIL ${FOLDER}/src/a.ts:3\n${FOLDER}/src/a.ts:3:7: expected ${FOLDER}/b\n`],
    [
      'pip install x',
      'get 1% [#  ]\rget 50% [## ]\rno mirror\rget 100% [###]\r\nok',
      'get 50% [## ]\rno mirror\rget 100% [###]\r\nok',
    ],
    ['gh api repos/a/b', JSON_TEXT, '{"id":12345678901234567890,"title":"a  \\"b\\"","tags":[1.50]}'],
    [`find ${FOLDER} -name '*.ts'`, `${FOLDER}/a.ts\n${FOLDER}/b.ts`, './a.ts\n./b.ts'],
    ['grep -rn "a|b" src', MATCHES, `src/cart.ts:\n  3:\t${FOLDER}/x:1\n  9:  b\n  12:\x1b[0m\nsrc/one.ts:4:c\n`],
  ])('of %s is laid out anew', (command, output, sent) => {
    expect(new Chat().shell(command, output)).toBe(sent)
    expect(lostLines(output, sent, FOLDER)).toEqual([])
  })

  test.each([
    ['quoted values', 'Expected: "\x1b[31merror\x1b[0m"\nReceived: "\x1b[32merror\x1b[0m"'],
    ['sides that would become equal', 'Expected: \x1b[31merror\x1b[0m\nReceived: error'],
    ['sides of a diff that would become equal', '- \x1b[1merror\x1b[0m\n+ \x1b[2merror\x1b[0m'],
    ['an inline diff', 'foo(\x1b[31mold\x1b[0m\x1b[32mnew\x1b[0m)'],
    ['a diff of words', 'the \x1b[31mold\x1b[0m \x1b[32mnew\x1b[0m text'],
    ['a part of a word', 'colo\x1b[1mu\x1b[0mr'],
    ['an inverse mark in a diff', '+ total \x1b[7m \x1b[27m'],
    ['a background in a diff', '- one \x1b[1;41mtwo\x1b[0m three'],
  ])('keeps the colours of %s, and no others', (_, lines) => {
    const output = `\x1b[41m\x1b[1m FAIL \x1b[0m a.ts\n${lines}\n\x1b[31mfailed 3\x1b[0m\r\x1b[31mfailed 7\x1b[0m`
    expect(new Chat().shell('npm test', output)).toBe(` FAIL  a.ts\n${lines}\nfailed 7`)
  })

  test.each([
    [String.raw`printf '\033[31mred\033[0m\n' | grep red`, true],
    [String.raw`npm test; echo -e "\e[31mred"`, true],
    ['echo "$PS1"', true],
    ['npm test; echo "exit $?"', false],
  ])('of %s keeps the escapes that the command may print itself', (command, isKept) => {
    const output = '\x1b[31mred\x1b[0m\n'
    expect(new Chat().shell(command, output)).toBe(isKept ? output : 'red\n')
  })

  test.each([
    'cat a',
    'sed -n 1,9p a',
    'git diff',
    'git show HEAD:a',
    'jq . a',
    'grep -h x a b',
    'grep -hn x a b',
    'node print.js',
    'npm run show',
    'Get-Content a',
    'npm test; cat a',
    'npm test & cat a',
    'npm test | tail -5 a',
    'npm test | grep x a',
    'echo "$(cat a)"',
    'find . -name a -exec cat {} +',
    'gh pr diff 3',
    'curl http://127.0.0.1:3000/package.json',
    'docker run test-image cat a',
  ])('of %s may be a file, and stays exact', (command) => {
    const outputs = command.includes('-hn') ? ['3:a.ts:1:x\n4:a.ts:2:y\n'] : [COLOURED, JSON_TEXT, MATCHES]
    for (const output of outputs) expect(new Chat().shell(command, output)).toBe(output)
  })

  test.each([
    ['mcp__linear__get_issue', { id: 1 }, true],
    ['mcp__filesystem__read_text_file', { path: 'a.json' }, false],
    ['mcp__notes__get', { file_name: 'a.json' }, false],
    ['mcp__desk__start_process', { command: 'cat a.json' }, false],
    ['other_plugin', {}, false],
  ])('JSON from %s', (tool, args, isCompacted) => {
    expect(new Chat().call(tool, args, JSON_TEXT) !== JSON_TEXT).toBe(isCompacted)
  })

  test('refers to an earlier output between two landmarks, and is whole when it is asked for again', () => {
    const [chat, output] = [new Chat(), `${FILE.join('\n')}\n[exit code: 1]`]
    chat.shell('git diff', output)
    expect(chat.shell('git diff HEAD', output).split('\n')).toEqual([
      FILE[0],
      '[39 lines unchanged: see between the same two lines in the output of `git diff` above]',
      '[exit code: 1]',
    ])
    expect(chat.shell('git diff HEAD', output)).toBe(output)
  })

  const run = (lines: string[]) => ['Starting the run', ...lines, 'The run is over'].join('\n')
  const FAILED = run(code(20, 'failed'))

  test.each([
    ['of the same length', run(code(20)), false],
    ['that is shorter', run(code(19)), false],
    ['that is longer', run(code(21)), false],
    ['that is an error', run(code(19)), true],
  ])('does not refer where the landmarks also lead to a text %s', (_, other, isError) => {
    const chat = new Chat()
    chat.shell('npm test', FAILED)
    chat.call('bash', { command: 'npm test' }, other, isError)
    expect(chat.shell('npm test', FAILED)).toBe(FAILED)
  })

  test('counts what an output only refers to as a reading of it', () => {
    const chat = new Chat()
    chat.shell('npm test', FAILED)
    chat.shell('./run', run(code(19)))
    expect(chat.shell('npm test', run(code(19)))).toContain('`./run` above')
    expect(chat.shell('make test', FAILED)).toBe(FAILED)
  })

  test('refers again when every run was the same', () => {
    const chat = new Chat()
    const sent = Array.from({ length: 4 }, () => chat.shell('npm test', FAILED))
    expect(sent.map((text) => text.includes('unchanged'))).toEqual([false, true, false, true])
  })
})

describe('whatever happens in a session', () => {
  const AWKWARD = [
    '',
    ' ',
    '}',
    '12 34',
    '7: x',
    '[read #1]',
    '[lines 1-9 unchanged: see read #1 above]',
    '```',
    '</content>',
    '变量 😀',
    'a\rb',
  ]
  const line = fc.oneof(fc.constantFrom(...AWKWARD, ...code(12)), fc.string())
  const [file, place] = [fc.constantFrom('a.ts', 'b.ts'), fc.nat(59)]
  const action = fc.oneof(
    { weight: 4, arbitrary: fc.record({ read: file, offset: fc.nat(20), limit: fc.integer({ min: 1, max: 80 }) }) },
    { weight: 2, arbitrary: fc.record({ print: file, command: fc.constantFrom('cat a', 'cat b') }) },
    {
      weight: 3,
      arbitrary: fc.record({ edit: file, at: place, cut: fc.nat(3), lines: fc.array(line, { maxLength: 6 }) }),
    },
    { weight: 1, arbitrary: fc.record({ compact: fc.integer({ min: 1, max: 4 }) }) },
  )
  const relative = (texts) => texts.map((text) => text.replace(`<path>${FOLDER}/`, '<path>'))

  /** Drops the first `steps` steps, as compaction does. Returns whether a note had to follow. */
  function compact(chat: Chat, steps: number): boolean {
    const kept = chat.messages.slice(
      chat.messages.indexOf(chat.messages.filter(({ role }) => role === 'assistant')[steps]),
    )
    const note = restate(kept, new Set(kept.flatMap(({ topics = [] }) => topics)))
    chat.messages = note
      ? [...kept, { role: 'user', topics: note.topics, content: [{ type: 'text', text: note.text }] }]
      : kept
    return note !== undefined
  }

  test('each result can be rebuilt, exactly, from the text that the model has', async () => {
    const seen = { references: 0, notes: 0 }
    await fc.assert(
      fc.property(fc.array(action, { minLength: 8, maxLength: 30 }), (actions) => {
        const chat = new Chat()
        const files = { 'a.ts': code(120), 'b.ts': code(100, 'other') }
        const originals = []
        for (const step of actions) {
          if (step.edit) files[step.edit].splice(step.at, step.cut, ...step.lines)
          if (step.read) {
            originals.push(readResult(step.read, files[step.read], step.offset + 1, step.limit))
            seen.references += Number(chat.call('read', {}, originals.at(-1)).includes('Reading the same range'))
          }
          if (step.print) {
            originals.push(files[step.print].join('\n'))
            chat.shell(step.command, originals.at(-1))
          }
          if (step.compact < originals.length) {
            seen.notes += Number(compact(chat, step.compact))
            originals.splice(0, step.compact)
          }
          expect(relative(chat.rebuilt())).toEqual(relative(originals))
        }
      }),
      { numRuns: 150 },
    )
    expect(seen.references).toBeGreaterThan(200)
    expect(seen.notes).toBeGreaterThan(30)
  })

  test('a file that changed since its last read is never given as references alone', async () => {
    const change = fc.record({ at: fc.nat(39), count: fc.integer({ min: 1, max: 15 }), to: fc.option(fc.nat(39)) })
    await fc.assert(
      fc.property(fc.array(fc.option(change, { freq: 3 }), { minLength: 2, maxLength: 4 }), (changes) => {
        const chat = new Chat()
        let file = code(80)
        chat.read('a.ts', file)
        for (const step of changes) {
          const next = step ? [...file] : code(80)
          const cut = step ? next.splice(step.at, step.count) : []
          if (step && step.to !== null) next.splice(step.to, 0, ...cut)
          const body = chat.read('a.ts', next).split('\n').slice(4, -4)
          const looksSame = body.every((sent) => sent.includes('unchanged'))
          expect(looksSame && next.join('\n') !== file.join('\n')).toBe(false)
          expect(relative(chat.rebuilt()).at(-1)).toBe(relative([readResult('a.ts', next)])[0])
          file = next
        }
      }),
      { numRuns: 200 },
    )
  })

  test('the rebuilding notices a reference with two readings', () => {
    const chat = new Chat()
    const output = FILE.join('\n')
    chat.shell('./run', output)
    chat.shell('./run', 'passed')
    chat.shell('./run', output)
    expect(chat.rebuilt()[2]).toBe(output)
    chat.messages[3].content[0].text = [FILE[0], 'passed', FILE.at(-1)].join('\n')
    expect(chat.rebuilt()[2]).toContain('<lost>')
  })

  test('the rebuilding notices a reference that leads nowhere', () => {
    const chat = new Chat()
    chat.read('a.ts', FILE)
    chat.read('a.ts', FILE)
    chat.messages = chat.messages.slice(2)
    expect(lostLines(readResult('a.ts', FILE), chat.rebuilt()[0], FOLDER)).toHaveLength(40)
  })
})
