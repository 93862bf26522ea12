// Secrets as developers leave them, and their scoring. The values are made here, so that no file holds one.
import { generateKeyPairSync, hash } from 'node:crypto'
import { readFileSync } from 'node:fs'

/** One file. Each of `secrets` must go, and all of `rest` must stay. */
export interface Form {
  path: string
  text: string
  secrets: string[]
  rest: string[]
}

export const SETS = ['tuning', 'held-out'] as const

const [LOWER, UPPER, DIGITS] = ['abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', '0123456789']
const ALPHABETS: Record<string, string> = {
  a: LOWER + UPPER + DIGITS,
  b: `${LOWER + UPPER + DIGITS}+/`,
  d: DIGITS,
  h: `${DIGITS}abcdef`,
  l: LOWER,
  n: LOWER + DIGITS,
  u: UPPER + DIGITS,
}

function randomText(alphabet: string, length: number, seed: string): string {
  const pick = (index: number) => hash('sha256', `${seed} ${index}`, 'buffer').readUInt32BE() % alphabet.length
  return Array.from({ length }, (_, index) => alphabet[pick(index)]).join('')
}

const base64 = (text: string) => Buffer.from(text).toString('base64')
const rsa = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey
const ec = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey
const WORDS = ['Winter', 'Tiger', 'Maple', 'Harbor', 'Falcon', 'Orchid', 'Zhang', 'Copper']

/** `{a32}` is 32 characters of an alphabet above. The other slots are named. */
function fill(slot: string, seed: string): string {
  const random = (alphabet: string, length: number) => randomText(ALPHABETS[alphabet] ?? '', length, seed + length)
  const word = WORDS[Number(random('d', 3)) % WORDS.length] ?? ''
  const json = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url')
  const named: Record<string, () => string> = {
    pw: () =>
      [
        `${word}${random('d', 4)}`,
        `${random('a', 9)}7k`,
        `${word.toLowerCase()}${random('d', 2)}`,
        `${word}_${random('d', 4)}!`,
      ][Number(random('d', 5)) % 4] ?? '',
    strong: () => `${word}@${random('d', 3)}!${random('a', 3)}`,
    word: () => `${word.toLowerCase()}fish`,
    uuid: () => random('h', 32).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
    jwt: () => [json({ alg: 'HS256' }), json({ sub: random('d', 8) }), random('a', 43)].join('.'),
    basic: () => base64(`deploy:${random('a', 12)}`),
    pw64: () => base64(word + random('d', 4)),
    der: () => rsa.export({ type: 'pkcs8', format: 'der' }).toString('base64'),
    wrapped: () =>
      rsa
        .export({ type: 'pkcs1', format: 'der' })
        .toString('base64')
        .replace(/.{64}(?=.)/g, '$&\n'),
    ec: () => ec.export({ type: 'sec1', format: 'der' }).toString('base64'),
    pem64: () => base64(String(rsa.export({ type: 'pkcs8', format: 'pem' }))),
    json64: () => base64(JSON.stringify({ client_id: 'shop', client_secret: random('a', 24) })),
  }
  return named[slot]?.() ?? random(slot.charAt(0), Number(slot.slice(1)))
}

/** A line `=== name` opens a file, and each paragraph below it is one form. «…» holds a secret. */
export function readForms(name: (typeof SETS)[number] | 'harmless', seed = ''): Form[] {
  const sections = readFileSync(new URL(`${name}.txt`, import.meta.url), 'utf8')
    .replaceAll('\r\n', '\n')
    .split(/^=== /m)
  return sections.slice(1).flatMap((section) => {
    const path = section.slice(0, section.indexOf('\n'))
    return section
      .slice(path.length)
      .trim()
      .split('\n\n')
      .map((form) => {
        const pieces = `${form}\n`
          .split(/[«»]/)
          .map((piece, index) =>
            index % 2 === 0
              ? piece
              : piece.replace(/\{(\w+)\}/g, (_, slot: string, at: number) =>
                  fill(slot, `${seed}${form}${index} ${at}`),
                ),
          )
        const [rest = [], secrets = []] = [0, 1].map((side) => pieces.filter((_, index) => index % 2 === side))
        return { path, text: pieces.join(''), secrets, rest }
      })
  })
}

/** Whether no six characters in a row are left of any secret. */
export function isRemoved({ secrets, rest }: Form, redacted: string): boolean {
  const left = redacted.replace(/\[REDACTED:[^\]]+\]/g, '\0')
  const stretches = secrets.flatMap((secret) =>
    Array.from({ length: Math.max(1, secret.length - 5) }, (_, at) => secret.slice(at, at + 6)),
  )
  return stretches.every((stretch) => !left.includes(stretch) || rest.join('').includes(stretch))
}

/** Whether the secrets went and nothing else did. */
export function isExact({ rest }: Form, redacted: string): boolean {
  return redacted.replace(/\[REDACTED:[^\]]+\](?:\n\[REDACTED:[^\]]+\])*/g, '\0') === rest.join('\0')
}
