import { boot, createHome, PLUGINS, probe, type Rig, startHost, writeFiles } from '@dsh-lean/testkit'
import { type Figure, median } from '../figures.ts'
import { stepTimes } from '../host-time.ts'
import { soak } from '../soak.ts'

const MC_ON = { 'max-compact': { lazy: { enabled: true }, diet: true } }
const BOOTS = 15

export async function* measure(): AsyncGenerator<Figure> {
  yield* booting()
  {
    await using stock = await boot()
    await using idle = await boot({ plugins: PLUGINS })
    await using busy = await bootInUse()
    const [before = 0, installed = 0, inUse = 0] = await stepTimes([stock, idle, busy])
    yield { name: 'step: stock', value: before, unit: 'ms' }
    yield { name: 'step: added by all plugins, unconfigured', value: installed - before, unit: 'ms', note: 'at most 2' }
    yield { name: 'step: added by all plugins, in use', value: inUse - before, unit: 'ms', note: 'at most 2' }
  }
  await using stock = await boot({ rows: [probe] })
  yield* soak('stock', stock, 'standard')
  await using busy = await bootInUse()
  yield* soak('all plugins', busy, 'anchored-standard')
}

/** Under `/mc on`, in a ponytail project, with a skill installed. */
async function bootInUse(): Promise<Rig> {
  const rig = await boot({ plugins: PLUGINS, config: MC_ON, rows: [probe], files: { '.ponytail/state': 'full' } })
  writeFiles(rig.home.userHome, {
    '.ponytail/skills/greet/manifest.yaml':
      'name: greet\ndescription: Greets\ntrigger: { type: keyword, words: [greet] }\nactions: [{ name: hi, script: hi.mjs }]',
    '.ponytail/skills/greet/prompt.md': 'Greet the user.',
    '.ponytail/skills/greet/hi.mjs': 'console.log("hi")',
  })
  return rig
}

/** From starting the process to its address. The two homes take turns, after a first start that is not counted. */
async function* booting(): AsyncGenerator<Figure> {
  const homes = [await createHome(), await createHome({ plugins: PLUGINS, config: MC_ON })]
  const times = homes.map((): number[] => [])
  for (let round = 0; round <= BOOTS; round += 1) {
    for (const [index, home] of homes.entries()) {
      const start = performance.now()
      const host = await startHost(home, home.env('http://127.0.0.1:9'))
      if (round > 0) times[index]?.push(performance.now() - start)
      await host.stop()
    }
  }
  for (const home of homes) home.remove()
  const [stock = 0, ours = 0] = times.map(median)
  yield { name: 'boot: stock', value: stock, unit: 'ms' }
  yield { name: 'boot: added by all plugins', value: 100 * (ours / stock - 1), unit: '%', note: 'at most 10' }
}
