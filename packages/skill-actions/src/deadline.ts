import { createContext, Script } from 'node:vm'
import { isRecord } from '@dsh-lean/core/internal'

let runner: { script: Script; context: { work?: () => void } } | undefined

/** Runs `work`, and returns false if it had to be stopped after `ms`. Only `vm` can interrupt a regular expression. */
export function finishesWithin(ms: number, work: () => void): boolean {
  runner ??= { script: new Script('work()'), context: createContext({}) }
  runner.context.work = work
  try {
    runner.script.runInContext(runner.context, { timeout: ms })
    return true
  } catch (error) {
    if (isRecord(error) && error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false
    throw error
  } finally {
    runner.context.work = undefined
  }
}
