import { mkdir, readdir, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writeAtomic } from '@dsh-lean/core/internal'

/** Texts by name. */
export interface Storage {
  names(): Promise<string[]>
  read(name: string): Promise<string | undefined>
  write(name: string, text: string): Promise<void>
  remove(name: string): Promise<void>
  pathOf(name: string): string | undefined
}

export function diskStorage(folder: string): Storage {
  const pathOf = (name: string) => join(folder, name)
  return {
    pathOf,
    names: async () => (await readdir(folder).catch(ifMissing)) ?? [],
    read: (name) => readFile(pathOf(name)).then((bytes) => new TextDecoder().decode(bytes), ifMissing),
    async write(name, text) {
      await mkdir(folder, { recursive: true, mode: 0o700 })
      await writeAtomic(pathOf(name), text)
    },
    remove: (name) => rm(pathOf(name), { force: true }),
  }
}

function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error
}

export function memoryStorage(): Storage {
  const texts = new Map<string, string>()
  return {
    pathOf: () => undefined,
    names: async () => [...texts.keys()],
    read: async (name) => texts.get(name),
    write: async (name, text) => void texts.set(name, text),
    remove: async (name) => void texts.delete(name),
  }
}
