import { hash } from 'node:crypto'
import { Config } from '../../../ask-powerful/src/config.ts'
import { buildPrompt } from '../../../ask-powerful/src/prompt/build.ts'
import { type Figure, timeOf } from '../figures.ts'

const SIZE = 2_000_000
const LIMITS = { maxPromptChars: SIZE, maxFileChars: SIZE, maxSnippetLines: SIZE }

const random = (seed: number, length: number) => hash('sha512', String(seed), 'base64url').slice(0, length)

/** Texts that aim at each rule's worst case: many starts with no end, or a finding at every step. */
const TEXTS: Record<string, string | ((index: number) => string)> = {
  'one word': 'a',
  'empty lines': '\n',
  'short lines': 'a\n',
  spaces: ' ',
  quotes: `"'\`\\`,
  Chinese: '密码是',
  'Chinese labels with values': '密码:a1 ',
  'Chinese labels with values that all differ': (index) => `密码:a${index} `,
  'labels in one name': 'password',
  'labels without values': 'password key token ',
  'the shortest labels': 'pw ',
  'the shortest passwords': 'pw=a1b ',
  'labels as values': 'password=',
  'labels with references': 'pw=$a.',
  'labels with open quotes': 'secret:"${',
  'labels that all differ': (index) => `k${index}_key=a `,
  'one password over and over': 'pw=a1b2c3\n',
  'passwords that all differ': (index) => `pw=${random(index, 8)}\n`,
  'passwords that nest': (index) => `pw=${'a1-'.repeat(index % 600)}b\n`,
  'random words': (index) => `${random(index, 24)} `,
  'vendors’ keys': (index) => `sk-${random(index, 32)} `,
  'vendors’ prefixes': 'xoxb-sk-SG.eyJ',
  'base64 of secrets': (index) => `${btoa(`password=${random(index, 12)}`)}\n`,
  'one run of base64': (index) => btoa(`text ${index}`.padEnd(12)),
  'addresses with no host': 'a://b:',
  'at signs': '://a:@@@@ @a',
  'key headers': `-----BEGIN ${'PRIVATE'} KEY-----\n`,
  commands: 'mysql curl -u echo ',
  calls: 'login("a",',
  tags: '<password>',
  tables: 'name,password\n',
  'Kubernetes Secrets': 'kind: Secret\ndata:\n',
}

function fill(unit: string | ((index: number) => string), size: number): string {
  let text = ''
  for (let index = 0; text.length < size; index += 1) text += typeof unit === 'string' ? unit : unit(index)
  return text.slice(0, size)
}

/** The median time to build a prompt from one file that fills it. */
function timeToBuild(text: string): Promise<number> {
  const bytes = Buffer.from(text)
  const read = async (offset: number, length: number) => bytes.subarray(offset, offset + length)
  const workspace = { open: async (path: string) => ({ path, read, committed: async () => undefined }) }
  const question = { question: 'Why?', files: [{ path: 'hostile.txt' }] }
  return timeOf(() => buildPrompt(question, workspace, Config.schema.parse(LIMITS)), 3)
}

export async function* measureSpeed(code: string): AsyncGenerator<Figure> {
  for (const [name, unit] of Object.entries({ 'source code': code, ...TEXTS })) {
    const quarter = await timeToBuild(fill(unit, SIZE / 4))
    const note = `at most 1,000; a quarter of it takes ${Math.round(quarter)}`
    yield { name: `a 2 MB prompt of ${name}`, value: await timeToBuild(fill(unit, SIZE)), unit: 'ms', note }
  }
}
