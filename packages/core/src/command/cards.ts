import { readdir, readFile, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { writeAtomic } from '../files.ts'
import type { Report } from '../report.ts'

/** The log holds only a reply's English text, so its card is kept in a file, by command id. */
export interface Cards {
  save(commandId: string, report: Report): Promise<void>
  load(commandId: unknown): Promise<Report | undefined>
}

/** Past this many, the oldest go at a host's first save. Those commands then show their logged text. */
const MAX_CARDS = 2000

const CommandId = z.string().regex(/^[\w-]+$/)

export function openCards(folder: string): Cards {
  const pathOf = (commandId: unknown) => join(folder, `${CommandId.parse(commandId)}.json`)
  // A reply does not wait for its card to be written, and a full disk must not cost this run's cards.
  const unsaved = new Map<unknown, Report>()
  let pruned: Promise<void> | undefined

  return {
    async save(commandId, report) {
      unsaved.set(commandId, report)
      await writeAtomic(pathOf(commandId), JSON.stringify({ version: 1, report }))
      unsaved.delete(commandId)
      await (pruned ??= prune(folder))
    },
    async load(commandId) {
      const read = async () => JSON.parse(await readFile(pathOf(commandId), 'utf8')) as { report: Report }
      return unsaved.get(commandId) ?? (await read().catch(() => undefined))?.report
    },
  }
}

async function prune(folder: string): Promise<void> {
  const paths = (await readdir(folder)).map((name) => join(folder, name))
  if (paths.length <= MAX_CARDS) return
  const cards = await Promise.all(paths.map(async (path) => ({ path, time: (await stat(path)).mtimeMs })))
  for (const { path } of cards.sort((a, b) => b.time - a.time).slice(MAX_CARDS)) await rm(path, { force: true })
}
