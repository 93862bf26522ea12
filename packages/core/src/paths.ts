import { existsSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}

/** A path as a user writes it: from `base`, or from their home with `~`, and with either kind of slash. */
export function locate(base: string, written: string): string {
  const path = written.replaceAll('\\', '/')
  return /^~(\/|$)/.test(path) ? resolve(homedir(), `.${path.slice(1)}`) : resolve(base, path)
}

/** Where `path` leads once links are followed, even if its last parts do not exist yet. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path)
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path))
}

/** `path` and each folder above it, nearest first. */
export function ancestry(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...ancestry(dirname(path))]
}
