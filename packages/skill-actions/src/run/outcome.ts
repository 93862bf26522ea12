import { isRecord, joinText, type Text } from '@dsh-lean/core/internal'
import type { Exit } from './process.ts'

export interface Outcome {
  action: string
  output: string
  /** Absent when the action succeeded. */
  failure?: Text
}

const MAX_ERROR_BYTES = 2000

export function judge(action: string, { stdout, stderr, failure }: Exit, maxBytes: number): Outcome {
  const output = cap(stdout.trimEnd(), maxBytes)
  const causes = [failure, reportedError(stdout)].filter((cause) => cause !== undefined)
  if (causes.length === 0) return { action, output }
  // The end of a stack trace says the most.
  const trace = stderr.trim().slice(-MAX_ERROR_BYTES)
  return { action, output, failure: joinText([joinText(causes, '; '), ...(trace ? [trace] : [])], '\n') }
}

/** The `error` of the JSON object that is the whole output or, after progress lines, its last line. */
function reportedError(stdout: string): string | undefined {
  const text = stdout.trim()
  const { error } = parseObject(text) ?? parseObject(text.slice(text.lastIndexOf('\n') + 1)) ?? {}
  const said = typeof error === 'string' ? error.trim() : JSON.stringify(error)
  return error && said && said !== '[]' && said !== '{}' ? cap(said, MAX_ERROR_BYTES) : undefined
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text)
    return isRecord(value) ? value : undefined
  } catch {
    return undefined
  }
}

function cap(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text)
  if (bytes.length <= maxBytes) return text
  // As a stream, the decoder holds back a character that was cut in two.
  const start = new TextDecoder().decode(bytes.subarray(0, maxBytes), { stream: true })
  return `${start}\n[Cut: this is the first ${maxBytes} of ${bytes.length} bytes.]`
}
