import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isCredentialPath } from '../src/files/credentials.ts'
import { findSecrets } from '../src/secrets/find.ts'
import { searchFor } from '../src/secrets/occurrences.ts'
import { awsSecret, bodyOf, deepSeekKey, gitHubToken, keyBlock, password, redacted } from './fixtures/secrets.ts'
import { isExact, readForms } from './forms/forms.ts'

test.each(readForms('tuning').map((form, index) => [index, form.path, form] as const))(
  'form %i, of %s, loses its secret and nothing else',
  async (_, path, form) => {
    expect(await redacted(form.text, path)).toSatisfy((text: string) => isExact(form, text))
  },
)

test.each(readForms('harmless'))('leaves harmless text %# of $path', async ({ text, path }) => {
  expect(await redacted(text, path)).toBe(text)
})

test.each([
  ['a DeepSeek key', `key = "${deepSeekKey()}"`, 'key = "[REDACTED:deepseek-1]"'],
  ['a GitHub token', `token: ${gitHubToken()} # ci`, 'token: [REDACTED:github-1] # ci'],
  ['a token after Chinese', `令牌是${gitHubToken()}。`, '令牌是[REDACTED:github-1]。'],
  ['a token after an escaped line end', `"a\\n${gitHubToken()}"`, '"a\\n[REDACTED:github-1]"'],
  ['a token after a BOM and an emoji', `\ufeff😀 ${gitHubToken()}!`, '\ufeff😀 [REDACTED:github-1]!'],
  ['a value behind its label', `AWS_SECRET_ACCESS_KEY = "${awsSecret}"`, 'AWS_SECRET_ACCESS_KEY = "[REDACTED:aws-1]"'],
  ['an allowed token', `${gitHubToken()} // secretlint-disable-line`, '[REDACTED:github-1] // secretlint-disable-line'],
])('redacts %s and nothing around it', async (_, text, expected) => {
  expect(await redacted(text)).toBe(expected)
})

test('equal values get equal marks, however they are written, and others do not', async () => {
  const strong = `${password}@1`
  const text = [
    `url: postgres://app:${encodeURIComponent(strong)}@db/shop`,
    `it refuses ${strong}.`,
    `db_password: ${Buffer.from(strong).toString('base64')}`,
    `admin_password: ${password.toUpperCase()}`,
  ]
  expect((await redacted(text.join('\n'))).split('\n')).toEqual([
    'url: postgres://app:[REDACTED:password-1]@db/shop',
    'it refuses [REDACTED:password-1].',
    'db_password: [REDACTED:password-1]',
    'admin_password: [REDACTED:password-2]',
  ])
})

test('a plain word goes as a whole word, and a default password only where it is the password', async () => {
  expect(await redacted('password: tiger\n# tiger, not tigers', 'a.yml')).toBe(
    'password: [REDACTED:password-1]\n# [REDACTED:password-1], not tigers',
  )
  expect(await redacted('postgres://postgres:postgres@db/postgres')).toBe(
    'postgres://postgres:[REDACTED:password-1]@db/postgres',
  )
})

test('points out random text that nothing calls a secret, and no digest', async () => {
  const text = `use("${awsSecret}")\nintegrity: "${awsSecret.toLowerCase()}A"`
  expect(await findSecrets(text)).toEqual([{ kind: 'key', start: 5, end: 45, isDoubtful: true }])
})

test('the search for many values finds the longest that ends at each place', async () => {
  const word = (most: number) => fc.string({ unit: fc.constantFrom('a', 'b', '中'), minLength: 1, maxLength: most })
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(word(5)), word(40), async (values, text) => {
      const longestFirst = values.toSorted((a, b) => b.length - a.length)
      const expected = Array.from({ length: text.length }, (_, at) => at + 1).flatMap((end) => {
        const sought = longestFirst.find((value) => text.slice(0, end).endsWith(value))
        return sought === undefined ? [] : { sought, start: end - sought.length, end }
      })
      expect(searchFor(values)(text)).toEqual(expected)
    }),
  )
})

const plainKey = keyBlock()
const eachLine = (change: (line: string) => string) => plainKey.split('\n').map(change).join('\n')

test.each([
  ['bare', plainKey],
  ['indented', eachLine((line) => `    ${line}`)],
  ['commented out', eachLine((line) => `// ${line}`)],
  ['spread over string literals', eachLine((line) => `  "${line}\\n" +`)],
  ['in a JSON string', JSON.stringify({ private_key: plainKey })],
  ['missing its end', plainKey.split('\n').slice(0, 9).join('\n')],
])('redacts a key block that is %s, and keeps the line count', async (_, block) => {
  const text = `before\n${block}\n\nafter()`
  const shown = await redacted(text)
  expect(bodyOf(plainKey).filter((line) => shown.includes(line))).toEqual([])
  expect(shown).toMatch(/^before\n[^]*\nafter\(\)$/)
  expect(shown.split('\n')).toHaveLength(text.split('\n').length)
  expect(new Set(shown.match(/\[REDACTED.*?\]/g))).toEqual(new Set(['[REDACTED:private-key-1]']))
})

test('redacts an encrypted key block', async () => {
  const block = keyBlock({ cipher: 'aes-128-cbc', passphrase: password })
  const shown = await redacted(block)
  expect(bodyOf(block).filter((line) => shown.includes(line))).toEqual([])
})

test('leaves code that only looks secret', async () => {
  const code = [
    `const sha = '${'3f'.repeat(20)}', id = 'task-${'ab'.repeat(16)}'`,
    `if (pem.startsWith('${plainKey.split('\n')[0]}')) parse(pem)`,
    'const url = `postgres://${user}:${password}@localhost/app`',
    'const key = process.env.DEEPSEEK_API_KEY',
  ].join('\n')
  expect(await redacted(code)).toBe(code)
})

test('no stretch of a text shows any of a key that it overlaps', async () => {
  const key = deepSeekKey()
  const text = `one\n  ${key} two\nthree`
  const offset = fc.nat(text.length)
  await fc.assert(
    fc.asyncProperty(offset, offset, async (a, b) => {
      const rest = (await redacted(text, '', Math.min(a, b), Math.max(a, b))).replace('[REDACTED:deepseek-1]', '')
      expect(text.replace(key, '')).toContain(rest)
    }),
  )
})

test.each(
  `.env .ENV api/.env.local .env.production.bak .env~ prod.env .envrc .npmrc .netrc _netrc .git/config sub\\.git\\HEAD
  .ssh/id_ed25519 certs/server.key a.pem .credentials.yaml .aws/credentials .env.example.local terraform.tfstate
  terraform.tfstate.backup .streamlit/secrets.toml .my.cnf credentials.json`
    .split(/\s+/)
    .concat('.env copy', '.env copy 2', '.env - Copy', 'credentials (1).json', 'id_rsa 副本'),
)('%s is a credential file', (path) => {
  expect(isCredentialPath(path)).toBe(true)
})

test.each(
  `.env.example .env.local.example .env.sample src/env.ts .environment.ts .gitignore .github/ci.yml id_rsa.pub
  keys.ts src/credentials.ts .env/lib/site.py`.split(/\s+/),
)('%s is not a credential file', (path) => {
  expect(isCredentialPath(path)).toBe(false)
})
