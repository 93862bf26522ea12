import { hash } from 'node:crypto'
import { explain } from '@dsh-lean/core'
import { causeOf } from '@dsh-lean/core/internal'
import { ID_PATTERN } from '../handle.ts'
import { FORMAT_VERSION, type Prompt, PromptRecord } from './record.ts'
import type { Storage } from './storage.ts'

export const KEPT_DAYS = 30
export const KEPT_PROMPTS = 200

/** The prompts of a profile: `<id>.md` is the text and `<id>.json` the rest. */
export interface Archive {
  save(sessionId: string, prompt: Omit<Prompt, 'id' | 'path'>): Promise<Prompt>
  rewrite(prompt: Prompt): Promise<void>
  /** Null once it has gone. Throws, with path and cause, if it cannot be read. */
  load(id: string): Promise<Prompt | null>
  /** The ids still kept that were saved for the session or are among `also`, oldest first. */
  find(sessionId: string, also: ReadonlySet<string>): Promise<string[]>
  /** Removes what is older than `KEPT_DAYS` or not among the newest `KEPT_PROMPTS`. */
  prune(): Promise<void>
}

const FILE_NAME = new RegExp(String.raw`^(${ID_PATTERN})\.(?:md|json)$`)
const DAY_MS = 24 * 60 * 60 * 1000

// An id holds its time and its session, so that finding and pruning open no file.
const stampOf = (time: number) => time.toString(36).padStart(9, '0')
const digestOf = (text: string) => hash('sha256', text).slice(0, 8)

export function openArchive(storage: Storage): Archive {
  let lastTime = 0

  async function allIds(): Promise<string[]> {
    const ids = (await storage.names()).flatMap((name) => FILE_NAME.exec(name)?.[1] ?? [])
    return [...new Set(ids)].sort()
  }

  async function prune(): Promise<void> {
    const ids = await allIds()
    const oldest = stampOf(Date.now() - KEPT_DAYS * DAY_MS)
    const expired = ids.filter((id, index) => id < oldest || index < ids.length - KEPT_PROMPTS)
    await Promise.all(expired.flatMap((id) => [storage.remove(`${id}.md`), storage.remove(`${id}.json`)]))
  }

  async function write({ id, text, path: _, ...record }: Prompt): Promise<void> {
    await Promise.all([
      storage.write(`${id}.md`, text),
      storage.write(`${id}.json`, JSON.stringify({ version: FORMAT_VERSION, ...record, digest: digestOf(text) })),
    ])
  }

  return {
    prune,
    rewrite: write,
    async save(sessionId, unsaved) {
      lastTime = Math.max(Date.now(), lastTime + 1)
      const id = `${stampOf(lastTime)}-${digestOf(sessionId)}`
      const prompt = { ...unsaved, id, path: storage.pathOf(`${id}.md`) }
      await write(prompt)
      await prune()
      return prompt
    },
    async load(id) {
      if (!FILE_NAME.test(`${id}.md`)) return null
      const [text, json] = await Promise.all([storage.read(`${id}.md`), storage.read(`${id}.json`)])
      if (text === undefined || json === undefined) return null
      try {
        const { version: _, digest, findings, ...record } = parseRecord(json)
        // The user may have edited the text's file, and the offsets are then no longer true.
        return {
          ...record,
          findings: digest === digestOf(text) ? findings : [],
          id,
          text,
          path: storage.pathOf(`${id}.md`),
        }
      } catch (error) {
        throw new Error(`${storage.pathOf(`${id}.json`)}: ${causeOf(error)}`, { cause: error })
      }
    },
    async find(sessionId, also) {
      const digest = digestOf(sessionId)
      return (await allIds()).filter((id) => id.endsWith(digest) || also.has(id))
    },
  }
}

function parseRecord(json: string) {
  const input: unknown = JSON.parse(json)
  const result = PromptRecord.safeParse(input)
  if (!result.success) throw new Error(explain(PromptRecord, input, result.error).join('; '))
  return result.data
}
