import { join } from 'node:path'
import { inLocale } from '@dsh-lean/core/internal'
import { writeFiles } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { Config } from '../src/config.ts'
import type { Choice } from '../src/history.ts'
import { openSettings } from '../src/library/settings.ts'
import { statusOf } from '../src/library/status.ts'
import { skillOf, tempFolder } from './support.ts'

interface Layers {
  command?: [Choice['verb'], string]
  env?: NodeJS.ProcessEnv
  manifest?: object
  file?: string
  row?: object
}

function stateUnder({ command, env = {}, manifest, file, row }: Layers): string {
  const home = tempFolder(file === undefined ? {} : { 'config.yaml': file })
  const settings = openSettings(Config.schema.parse({ home, ...row }), env)()
  const choices = command ? [{ verb: command[0], argument: command[1], seq: 0 }] : []
  return statusOf(skillOf('team.job', manifest), settings, { directory: '/project/sub', choices }).state
}

/** The state as each layer is added on top of those before it. */
const stacked = (layers: Layers[]) =>
  layers.map((_, index) => stateUnder(Object.assign({}, ...layers.slice(0, index + 1))))

test('each layer sets the mode over the ones below it', () => {
  expect(
    stacked([
      { row: { mode: 'manual' } },
      { file: '\uFEFFmode: Auto\r\n' },
      { manifest: { mode: 'manual' } },
      { env: { PONYTAIL_SKILLS_MODE: 'scoped' } },
      { command: ['mode', 'AUTO'] },
    ]),
  ).toEqual(['manual', 'auto', 'manual', 'outOfScope', 'auto'])
})

test('each layer switches a skill on or off over the ones below it', () => {
  expect(
    stacked([
      { row: { disable: ['team'] } },
      { file: 'disable: []' },
      { file: 'disable: [team.job]' },
      { manifest: { enabled: true } },
      { env: { PONYTAIL_SKILLS_DISABLE: 'x,team.*' } },
      { command: ['enable', 'team'] },
    ]),
  ).toEqual(['off', 'auto', 'off', 'auto', 'off', 'auto'])
})

test("a skill that lists no scope takes config.yaml's", () => {
  const file = 'mode: scoped\nscope: { dirs: [/project] }'
  expect(stateUnder({ file, manifest: { scope: { dirs: [], sessions: [] } } })).toBe('auto')
  expect(stateUnder({ file, manifest: { scope: { dirs: ['/proj'] } } })).toBe('outOfScope')
})

test('bad settings are reported and the next layer applies, until they are mended', () => {
  const home = tempFolder({ 'config.yaml': '\nlog_level: loud' })
  const settings = openSettings(Config.schema.parse({ home }), { PONYTAIL_SKILLS_MODE: 'always' })
  expect(settings().logLevel).toBe('info')
  expect(settings().problems.map((problem) => inLocale(problem, 'en'))).toEqual([
    expect.stringContaining('"always"'),
    expect.stringContaining(`${join(home, 'config.yaml')}:2:`),
  ])
  writeFiles(home, { 'config.yaml': 'log_level: debug' })
  expect(settings().logLevel).toBe('debug')
})

test.each<[Layers, string]>([
  [{ file: 'disable: [team.job]\nlog_levle: debug' }, 'off'],
  [{ file: 'disable: [other]\nlog_levle: debug' }, 'auto'],
  [{ file: 'disable: other, team.job' }, 'off'],
  [{ file: 'disabled: [team.job]' }, 'off'],
  [{ file: 'switch_off: [team.job]' }, 'off'],
  [{ file: 'disable: [team.job' }, 'off'],
  [{ file: 'disable: [other]\nmdoe: manual' }, 'manual'],
  [{ file: 'mode: manaul' }, 'manual'],
  [{ env: { PONYTAIL_SKILLS_MODE: 'manaul' } }, 'manual'],
  [{ file: 'disable: [team.job', command: ['use', 'team.job'] }, 'manual'],
])('a slip never switches a skill on: %j is %s', (layers, state) => {
  expect(stateUnder(layers)).toBe(state)
})
