// A plugin that runs inside the wheel's executable and copies its packed files to disk.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'

/**
 * The packed file system supports only the plainest calls, so `cpSync` cannot be used.
 * @public
 * @param {unknown} _
 * @param {{ to: string }} config
 */
export function apply(_, { to }) {
  const packed = resolve('/snapshot/node')
  const folders = ['.']
  for (const folder of folders) {
    mkdirSync(join(to, folder), { recursive: true })
    for (const path of readdirSync(join(packed, folder)).map((name) => join(folder, name))) {
      if (statSync(join(packed, path)).isDirectory()) folders.push(path)
      else writeFileSync(join(to, path), readFileSync(join(packed, path)))
    }
  }
  process.exit(0)
}
