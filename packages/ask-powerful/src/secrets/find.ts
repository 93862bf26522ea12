import { lintSecrets } from './secretlint.ts'

export interface Secret {
  kind: string
  start: number
  end: number
}

const DEEPSEEK_KEY = /(?<![A-Za-z0-9])sk-[0-9a-f]{32}[0-9A-Za-z]*|(?<=\\[nrt])sk-[0-9a-f]{32}/dg

export const KEY_HEADER = '-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----'
const BASE64_RUN = '[A-Za-z0-9+/]{40,}'
const gap = (most: number) => `(?:(?!-----)[^]){0,${most}}?`

/**
 * secretlint wants a key block whole and bare. This also finds one that is encrypted, commented out, spread over
 * string literals or missing its end: runs of base64 close behind the header, up to the footer if there is one.
 */
const KEY_BLOCK = new RegExp(
  `${KEY_HEADER}${gap(400)}(${BASE64_RUN}(?:${gap(200)}${BASE64_RUN})*(?:${gap(300)}(?=-----END))?)`,
  'dg',
)

function matches(text: string, pattern: RegExp, kind: string): Secret[] {
  return [...text.matchAll(pattern)].flatMap(({ indices = [] }) =>
    indices.slice(-1).flatMap((range) => (range ? { kind, start: range[0], end: range[1] } : [])),
  )
}

/** The secrets in `text`, in order. Findings that overlap are one secret. */
export async function findSecrets(text: string): Promise<Secret[]> {
  const found = [
    ...(await lintSecrets(text)),
    ...matches(text, DEEPSEEK_KEY, 'deepseek'),
    ...matches(text, KEY_BLOCK, 'privatekey'),
  ]
  const merged: Secret[] = []
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const previous = merged.at(-1)
    if (previous && secret.start < previous.end) previous.end = Math.max(previous.end, secret.end)
    else merged.push(secret)
  }
  return merged
}
