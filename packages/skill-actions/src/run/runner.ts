import { join } from 'node:path'
import { type Agent, confineToSession, type Context, dshHome, realPath, t, UserError } from '@dsh-lean/core/internal'
import type { Config } from '../config.ts'
import type { Library } from '../library/library.ts'
import type { Log } from '../log.ts'
import { runConfined, sandboxFault } from '../sandbox/confine.ts'
import { makeWriteFolders } from './grants.ts'
import { judge, type Outcome } from './outcome.ts'
import type { Plan } from './plan.ts'
import { runProcess } from './process.ts'

interface Caller {
  agent: Agent
  signal: AbortSignal
  /** Puts a question to the user. Absent where nobody can be asked. */
  ask?: (question: string) => Promise<boolean>
}

export interface Run {
  /** Ends at the first failure. */
  outcomes: Outcome[]
  confined: boolean
}

export type Runner = (plan: Plan, caller: Caller) => Promise<Run>

/** What runs later with the user's full rights, and so is no script's to change. */
const GUARDED_IN_WORKSPACE = ['.ponytail', '.git/hooks', '.git/config']

export function openRunner(ctx: Context, config: Config, library: Library, log: Log): Runner {
  const unloading = new AbortController()
  ctx.effect(() => () => unloading.abort(new Error('skill-actions was unloaded')))

  async function allowUnconfined({ skill }: Plan, fault: string, { agent, ask }: Caller): Promise<void> {
    if (library.trust.of(skill) === 'unconfined') return
    const limits = `file reads, file writes${skill.permissions.network.enabled ? '' : ', network access'}`
    const question = `Run the skill ${skill.name} unconfined? Its limits on ${limits} cannot be enforced here: ${fault}`
    // The question may stay open for long, and the answer is about the files as they were.
    const before = library.trust.of(skill)
    if ((await ask?.(question)) && library.trust.of(skill) === before) return
    log.write('info', agent, `refused ${skill.name}: it cannot be confined: ${fault}`)
    const command = `/skills trust ${skill.name} --unconfined`
    throw new UserError(
      t(
        `${skill.name} was not run: its limits on ${limits} cannot be enforced here (${fault}), and nobody approved a run without them. The user can allow that with ${command}`,
        `${skill.name} 未运行：本机无法强制执行其权限（${fault}），且无人批准不受限运行。可用 ${command} 允许。`,
      ),
    )
  }

  return async (plan, caller) => {
    const { skill, grants, workspace, steps } = plan
    const signal = AbortSignal.any([caller.signal, unloading.signal])
    const fault = await sandboxFault()
    if (fault) await allowUnconfined(plan, fault, caller)
    makeWriteFolders(grants)

    const guarded = [
      skill.folder,
      library.home,
      dshHome(ctx),
      ...GUARDED_IN_WORKSPACE.map((path) => join(workspace, path)),
    ].map(realPath)
    async function start({ command, runtimeFiles }: Plan['steps'][number]) {
      if (fault) {
        const argv = await confineToSession(ctx, caller.agent, plan.reach, command.argv)
        return runProcess({ ...command, argv }, config.timeoutMs, signal)
      }
      const read = [skill.folder, ...runtimeFiles, ...grants.read]
      return runConfined(command, { ...grants, read, guarded }, config.timeoutMs, signal)
    }

    const outcomes: Outcome[] = []
    for (const step of steps) {
      log.write('debug', caller.agent, `starting ${JSON.stringify(step.command.argv)} with ${JSON.stringify(grants)}`)
      const began = performance.now()
      const outcome = judge(step.action, await start(step), config.maxOutputBytes)
      const how = `${outcome.failure ? 'failed' : 'ok'}, ${Math.round(performance.now() - began)} ms${fault ? ', unconfined' : ''}`
      log.write('info', caller.agent, `ran ${skill.name} ${step.action}: ${how}`)
      outcomes.push(outcome)
      if (outcome.failure) break
    }
    return { outcomes, confined: !fault }
  }
}
