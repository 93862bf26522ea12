import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { checkHost } from './check.ts'
import { STOCK_JOB } from './jobs.ts'
import { isSupported, locate } from './locate.ts'

const USAGE = `Runs each plugin's main job on the DSH that you name, with a scripted model and a temporary home.

  npm run check-host -- tested                     the release that the tests run on
  npm run check-host -- dsh                        the one on your PATH
  npm run check-host -- <path>                     an executable, or the package's folder
  npm run check-host -- @deepseek-ai/dsh@<version> installed into a temporary folder`

const MAX_FAILURE_LINES = 12

function excerpt(failure: string): string {
  const lines = failure.split('\n').filter((line) => line.trim() !== '' && !/^\s+at /.test(line))
  return lines
    .slice(0, MAX_FAILURE_LINES)
    .map((line) => `      ${line.slice(0, 300)}`)
    .join('\n')
}

async function check(target: string, scratch: string): Promise<number> {
  const { version, bin } = await locate(target, process.cwd(), join(scratch, 'dsh'))
  console.log(`DSH ${version} at ${bin}, on Node ${process.versions.node}\n`)
  if (!isSupported({ version })) throw new Error('The plugins need DSH 0.2.1 or later.')
  let [passed, failed] = [0, 0]
  for await (const { setup, job, failure, skipped } of checkHost(bin, scratch)) {
    const verdict = skipped ? 'skip' : failure === undefined ? 'pass' : 'FAIL'
    console.log(`${verdict}  ${setup.padEnd(9)}  ${job.plugin} ${job.name}`)
    if (skipped) console.log(excerpt(skipped))
    else if (failure === undefined) passed += 1
    else {
      failed += 1
      console.log(excerpt(failure))
      if (job === STOCK_JOB) console.log('\nThis DSH could not be driven even without plugins, so none was checked.')
    }
  }
  console.log(`\n${passed} passed, ${failed} failed.`)
  return failed === 0 ? 0 : 1
}

const [target, ...extra] = process.argv.slice(2)
if (target === undefined || target.startsWith('-') || extra.length > 0) {
  console.error(USAGE)
  process.exit(2)
}
const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'dsh-lean-check-')))
process.once('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }))
process.once('SIGINT', () => process.exit(130))
const code = await check(target, scratch).catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error)
  return 2
})
// A host that gave no answer would keep this process alive.
process.exit(code)
