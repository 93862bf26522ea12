// `npm run bench -- [suite…]`: each file in suites/ exports `measure`, which yields its figures.
// `npm run bench -- replay <folder>` bills recorded sessions.
import { readdirSync } from 'node:fs'
import { cpus, totalmem } from 'node:os'
import { basename } from 'node:path'
import { installHost } from '@dsh-lean/testkit'
import type { Figure } from './figures.ts'

const suites = readdirSync(new URL('suites', import.meta.url)).map((file) => basename(file, '.ts'))
const asked = process.argv.slice(2)
if (asked[0] === 'replay') {
  const { replay } = await import('./replay/main.ts')
  await replay(asked.slice(1)).catch((error: Error) => {
    console.error(error.message)
    process.exitCode = 1
  })
  process.exit()
}
const unknown = asked.find((name) => !suites.includes(name))
if (unknown) {
  console.error(`There is no suite "${unknown}". Suites: ${suites.join(', ')}`)
  process.exit(1)
}

await installHost()
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`)
for (const suite of asked.length > 0 ? asked : suites) {
  console.log(`\n${suite}`)
  const { measure } = (await import(`./suites/${suite}.ts`)) as { measure: () => AsyncIterable<Figure> }
  for await (const { name, value, unit = '', note = '' } of measure()) {
    const shown = value.toLocaleString(
      'en',
      value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
    )
    console.log(`  ${name.padEnd(72)} ${shown.padStart(10)} ${unit.padEnd(7)} ${note}`.trimEnd())
  }
}
