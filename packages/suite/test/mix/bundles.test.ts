import { PLUGINS } from '@dsh-lean/testkit'
import { beforeAll, test } from 'vitest'
import { expectGuarantees, pairsOf, stockRequest } from './guarantees.ts'

let stock
beforeAll(async () => {
  stock = await stockRequest()
})

const several = [...pairsOf(PLUGINS), PLUGINS]
const mixes = [...PLUGINS.map((plugin) => [plugin]), ...several, ...several.map((plugins) => plugins.toReversed())]

test.for(mixes.map((plugins) => ({ plugins, name: plugins.join(' + ') })))('$name', async ({ plugins }) => {
  await expectGuarantees(plugins, stock)
})
