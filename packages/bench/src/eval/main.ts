// `npm run eval`: does a real model do the same tasks as well with a mix of plugins as without, and for less?
import { causeOf } from '@dsh-lean/core/internal'
import { parseOptions, USAGE } from './options.ts'
import { runEvaluation } from './run.ts'
import { TASKS } from './tasks/index.ts'

async function main(args: string[]): Promise<void> {
  if (args.includes('--help') || args.includes('-h')) return console.log(USAGE)
  if (args.includes('--list')) {
    for (const { id, aim, language, needs } of TASKS) {
      console.log(`${id.padEnd(24)}${aim.padEnd(16)}${language}${needs ? `  needs ${needs}` : ''}`)
    }
    return
  }
  const options = parseOptions(args, process.env)
  if (process.platform === 'win32') throw new Error("The host's sandbox is only partial on Windows. Run this in WSL.")
  // No program that is started from here may inherit a key.
  delete process.env.DEEPSEEK_API_KEY
  delete process.env.EVAL_API_KEY

  const interruption = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interruption.abort())
  const stop = await runEvaluation(options, interruption.signal)
  if (stop) throw new Error(`\n${stop}\nThe same command resumes the run.`)
}

await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(causeOf(error))
  process.exitCode = 1
})
