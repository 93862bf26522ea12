import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PLUGINS, REPO_ROOT } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { documentedDefaults, schemaDefaults } from '../src/config-table.ts'

test.each(PLUGINS)("the config table of %s has its schema's keys and defaults", async (plugin) => {
  const folder = join(REPO_ROOT, 'packages', plugin)
  const { Config } = await import(join(folder, 'src/index.ts'))
  const readme = readFileSync(join(folder, 'README.md'), 'utf8')
  expect(documentedDefaults(readme)).toStrictEqual(schemaDefaults(Config.schema))
})

const schema = z.strictObject({
  lazy: z.object({ depth: z.int().default(2) }).prefault({}),
  tag: z.string().optional(),
})
const table = (...rows: string[]) =>
  `## Config\n\n| Key | Default | Meaning |\n| - | - | - |\n${rows.map((row) => `| ${row} | Text |\n`).join('')}`
const [DEPTH, TAG] = ['`lazy.depth` | `2`', '`tag` | none']

test.each([
  ['a missing key', [DEPTH]],
  ['an unknown key', [DEPTH, TAG, '`gone` | none']],
  ['a wrong default', ['`lazy.depth` | `3`', TAG]],
  ['a default that the schema lacks', [DEPTH, '`tag` | `x`']],
])('%s is noticed', (_, rows) => {
  expect(documentedDefaults(table(DEPTH, TAG))).toStrictEqual(schemaDefaults(schema))
  expect(documentedDefaults(table(...rows))).not.toStrictEqual(schemaDefaults(schema))
})

test.each([
  ['## Config\n\nNothing.\n', 'expected a table'],
  [table('tag | none'), 'not | tag | none'],
  [table(TAG, TAG), 'tag has two rows'],
])('a malformed table is refused (%#)', (readme, message) => {
  expect(() => documentedDefaults(readme)).toThrow(message)
})
