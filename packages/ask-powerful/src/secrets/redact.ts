import { findSecrets, type Secret } from './find.ts'

/** A line that is safe to send, and the secrets that were taken out of it. */
export interface Line {
  text: string
  secrets: Secret[]
}

/** How far around a stretch secrets are looked for: past the longest key block, and past the longest token. */
export const MARGIN = { before: 32_768, after: 16_384 }

/**
 * The lines of `whole` between two offsets, with each secret replaced, even one that reaches in from outside.
 * A secret of several lines is replaced on each, so line numbers hold.
 */
export function redact(whole: string, from = 0, to: number = whole.length): Promise<Line[]> {
  const offset = Math.max(0, from - MARGIN.before)
  return redactWithin(whole.slice(offset, to + MARGIN.after), from - offset, to - offset)
}

async function redactWithin(text: string, from: number, to: number): Promise<Line[]> {
  const secrets = (await findSecrets(text)).filter(({ start, end }) => end > from && start < to)
  let next = 0
  let position = from

  return splitLines(text.slice(from, to)).map((raw) => {
    const line: Line = { text: '', secrets: [] }
    const lineEnd = position + raw.length
    for (let secret = secrets[next]; secret && secret.start < lineEnd; secret = secrets[next]) {
      if (secret.end > position) {
        line.text += `${text.slice(position, secret.start)}[REDACTED:${secret.kind}]`
        line.secrets.push(secret)
        position = secret.end
      }
      if (secret.end > lineEnd) break
      next += 1
    }
    line.text += text.slice(position, lineEnd)
    position = lineEnd + 1
    return line
  })
}

function splitLines(text: string): string[] {
  const lines = text.split('\n')
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines
}

export function countSecrets(lines: readonly Line[]): number {
  return new Set(lines.flatMap(({ secrets }) => secrets)).size
}
