import { existsSync, readdirSync, statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { causeOf, isRecord, readLogLines } from '@dsh-lean/core/internal'
import { z } from 'zod'
import { isClaudeTranscript, readClaudeTranscript } from './claude-code.ts'
import { isDshLog, readDshLog } from './dsh-log.ts'
import { type Recording, stepCount } from './recording.ts'

const LOG_FILE = /\.jsonl(\.zstd)?$/i

/** The sessions in a folder or in one file, each from its longest copy, and what was left out and why. */
export async function readRecordings(path: string): Promise<{ recordings: Recording[]; problems: string[] }> {
  if (!existsSync(path)) throw new Error(`${path} does not exist.`)
  const names = statSync(path).isDirectory() ? readdirSync(path, { recursive: true, encoding: 'utf8' }) : undefined
  const files = names?.filter((name) => LOG_FILE.test(name)).map((name) => join(path, name)) ?? [path]
  if (files.length === 0) throw new Error(`${path} holds no .jsonl or .jsonl.zstd file.`)

  const longest = new Map<string, Recording>()
  const problems: string[] = []
  for (const file of files.toSorted()) {
    try {
      const recording = await readRecording(file, problems)
      const other = longest.get(recording.id)
      if (stepCount(recording) > (other ? stepCount(other) : 0)) longest.set(recording.id, recording)
    } catch (error) {
      problems.push(
        `${file}: ${error instanceof z.ZodError ? `an entry is malformed: ${z.prettifyError(error)}` : causeOf(error)}`,
      )
    }
  }
  return { recordings: [...longest.values()], problems }
}

async function readRecording(file: string, problems: string[]): Promise<Recording> {
  const lines = file.endsWith('.zstd')
    ? await readLogLines(file)
    : new TextDecoder().decode(await readFile(file)).split('\n')
  const broken: number[] = []
  const entries = lines.flatMap((line, index) => {
    try {
      return line.trim() === '' ? [] : [JSON.parse(line) as unknown].filter(isRecord)
    } catch {
      broken.push(index + 1)
      return []
    }
  })
  const read = isDshLog(entries) ? readDshLog : isClaudeTranscript(entries) && readClaudeTranscript
  if (!read) throw new Error('it is neither a DSH session log nor a Claude Code transcript')
  // A crash or a redaction spoils single lines, and the rest of the session can still be played.
  for (const line of broken) problems.push(`line ${line} of ${file}: it is not JSON`)
  return read(entries)
}
