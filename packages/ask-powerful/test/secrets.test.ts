import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isCredentialPath } from '../src/files/credentials.ts'
import { countSecrets, redact } from '../src/secrets/redact.ts'
import { awsSecret, bodyOf, deepSeekKey, gitHubToken, keyBlock, password } from './fixtures/secrets.ts'

const safe = async (text: string) => (await redact(text)).map((line) => line.text).join('\n')

test.each([
  ['a DeepSeek key', `key = "${deepSeekKey()}"`, 'key = "[REDACTED:deepseek]"'],
  ['a GitHub token', `token: ${gitHubToken()} # ci`, 'token: [REDACTED:github] # ci'],
  ['a token after Chinese', `令牌是${gitHubToken()}。`, '令牌是[REDACTED:github]。'],
  ['a token after an escaped line end', `"a\\n${gitHubToken()}"`, '"a\\n[REDACTED:github]"'],
  ['a token after a BOM and an emoji', `\ufeff😀 ${gitHubToken()}!`, '\ufeff😀 [REDACTED:github]!'],
  ['a value behind its label', `AWS_SECRET_ACCESS_KEY = "${awsSecret}"`, 'AWS_SECRET_ACCESS_KEY = "[REDACTED:aws]"'],
  ['an allowed token', `${gitHubToken()} // secretlint-disable-line`, '[REDACTED:github] // secretlint-disable-line'],
])('redacts %s and nothing around it', async (_, text, expected) => {
  expect(await safe(text)).toBe(expected)
})

test.each(['postgres', 'mongodb', 'https'])('redacts the password in a %s address', async (scheme) => {
  const text = await safe(`connect("${scheme}://admin:${password}@db.internal.io/app")`)
  expect(text).toMatch(/^connect\("\[REDACTED:[a-z-]+\]/)
  expect(text).not.toContain(password)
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
  const lines = await redact(text)
  const shown = lines.map((line) => line.text).join('\n')
  expect(bodyOf(plainKey).filter((line) => shown.includes(line))).toEqual([])
  expect(shown).toMatch(/^before\n[^]*\nafter\(\)$/)
  expect(lines).toHaveLength(text.split('\n').length)
  expect(countSecrets(lines)).toBe(1)
})

test('redacts an encrypted key block', async () => {
  const block = keyBlock({ cipher: 'aes-128-cbc', passphrase: password })
  const shown = await safe(block)
  expect(bodyOf(block).filter((line) => shown.includes(line))).toEqual([])
})

test('leaves code that only looks secret', async () => {
  const code = [
    `const sha = '${'3f'.repeat(20)}', id = 'task-${'ab'.repeat(16)}'`,
    `if (pem.startsWith('${plainKey.split('\n')[0]}')) parse(pem)`,
    'const url = `postgres://${user}:${password}@localhost/app`',
    'const key = process.env.DEEPSEEK_API_KEY',
  ].join('\n')
  expect(await safe(code)).toBe(code)
})

test('no stretch of a text shows any of a key that it overlaps', async () => {
  const key = deepSeekKey()
  const text = `one\n  ${key} two\nthree`
  const offset = fc.nat(text.length)
  await fc.assert(
    fc.asyncProperty(offset, offset, async (a, b) => {
      const lines = await redact(text, Math.min(a, b), Math.max(a, b))
      const rest = lines.map((line) => line.text.replace('[REDACTED:deepseek]', '')).join('\n')
      expect(text.replace(key, '')).toContain(rest)
    }),
  )
})

test.each(
  `.env .ENV api/.env.local .env.production.bak .env~ prod.env .envrc .npmrc .netrc _netrc .git/config sub\\.git\\HEAD
  .ssh/id_ed25519 certs/server.key a.pem .credentials.yaml .aws/credentials .env.example.local`.split(/\s+/),
)('%s is a credential file', (path) => {
  expect(isCredentialPath(path)).toBe(true)
})

test.each(
  `.env.example .env.local.example .env.sample src/env.ts .environment.ts .gitignore .github/ci.yml id_rsa.pub
  keys.ts src/credentials.ts .env/lib/site.py`.split(/\s+/),
)('%s is not a credential file', (path) => {
  expect(isCredentialPath(path)).toBe(false)
})
