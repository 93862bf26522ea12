import { findSecrets, type Secret } from './find.ts'

/** A line that is safe to send, and the secrets that were taken out of it. */
export interface Line {
  text: string
  secrets: Secret[]
}

/**
 * The lines of `text` between two offsets, with each secret replaced. All of `text` is searched, so a secret
 * that reaches in from outside is caught. A secret of several lines is replaced on each, so line numbers hold.
 */
export async function redact(text: string, from = 0, to: number = text.length): Promise<Line[]> {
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
