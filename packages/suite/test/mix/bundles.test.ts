import { type ModelKind, PLUGINS, type Rig } from '@dsh-lean/testkit'
import { beforeAll, test } from 'vitest'
import { expectGuarantees, stockRequests, switchAll } from './guarantees.ts'
import { bootMix } from './support.ts'

// One host serves every mix: the Plugins page appends a bundle when it is switched on, which also sets their order.
let rig: Rig
let stock
beforeAll(async () => {
  stock = await stockRequests()
  rig = await bootMix(PLUGINS)
  await switchAll(rig, PLUGINS, false)
  return () => rig.stop()
})

const pairs = PLUGINS.flatMap((first, index) => PLUGINS.slice(index + 1).map((second) => [first, second]))
const few = [...PLUGINS.map((plugin) => [plugin]), ...pairs]
const mixes = [
  ...few.map((plugins, index) => ({ plugins, model: index % 2 ? 'flash' : 'pro' })),
  ...[PLUGINS, PLUGINS.toReversed()].flatMap((plugins) => ['flash', 'pro'].map((model) => ({ plugins, model }))),
] as { plugins: string[]; model: ModelKind }[]

test.for(mixes.map((mix) => ({ ...mix, name: mix.plugins.join(' + ') })))('$name on $model', async (mix) => {
  await expectGuarantees(rig, mix, stock)
})
