import { hash } from 'node:crypto'
import { mkdirSync, mkdtempSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import {
  type Agent,
  confineToSession,
  type Context,
  dataPath,
  isWithin,
  realPath,
  type Text,
  UserError,
} from '@dsh-lean/core/internal'
import type { Config } from '../config.ts'
import type { Skill } from '../format/skill.ts'
import type { Library } from '../library/library.ts'
import { messages } from '../locales/index.ts'
import type { Log } from '../log.ts'
import { runConfined, sandboxFault } from '../sandbox/confine.ts'
import type { Advice } from './advice.ts'
import { diagnose, type FinishedStep } from './diagnose.ts'
import { environmentFor, grantedVariables, mask, type PrivateFolders } from './environment.ts'
import { makeWriteTargets } from './grants.ts'
import { judge, type Outcome } from './outcome.ts'
import { argvOf, type Plan, type Step } from './plan.ts'
import { type Exit, runProcess } from './process.ts'
import { gitSettingsFor, repositoryOf } from './repository.ts'
import { type Survey, survey } from './survey.ts'

interface Caller {
  agent: Agent
  signal: AbortSignal
  /** Puts a question to the user. Absent where nobody can be asked. */
  ask?: (question: Text) => Promise<boolean>
  /** A sample gets no network, and leaves nothing in the skill's cache. */
  isSample?: boolean
}

export interface Run {
  /** Ends at the first failure. */
  outcomes: Outcome[]
  advice: Advice
}

export type Runner = (plan: Plan, caller: Caller) => Promise<Run>

/** Two skills of one name have different folders, and so different caches. */
export function cacheOf(ctx: Context, { alias, folder }: Pick<Skill, 'alias' | 'folder'>): string {
  return dataPath(ctx, 'skill-cache', `${alias}-${hash('sha256', folder).slice(0, 12)}`)
}

export function openRunner(ctx: Context, config: Config, library: Library, log: Log): Runner {
  const unloading = new AbortController()
  ctx.effect(() => () => unloading.abort())

  async function approve({ skill }: Plan, { agent, ask }: Caller, question: Text, refusal: Text): Promise<void> {
    // The question may stay open for long, and the answer is about the files as they were.
    const before = library.trust.of(skill)
    if ((await ask?.(question)) && library.trust.of(skill) === before) return
    log.write('info', agent, messages.logRefused(skill.name, refusal))
    throw new UserError(refusal)
  }

  async function requireApprovals(plan: Plan, caller: Caller, fault?: Text): Promise<void> {
    const { skill, location, grants } = plan
    if (leavesTrustedFolders(plan)) {
      const list = (paths: string[]) => paths.join(', ') || messages.nothing
      const question = messages.askElsewhere(skill.name, location.directory, list(grants.read), list(grants.write))
      await approve(plan, caller, question, messages.refusedElsewhere(skill.name, location.directory))
    }
    if (fault && library.trust.of(skill) !== 'unconfined') {
      const limits = grants.network ? messages.fileLimits : messages.allLimits
      await approve(
        plan,
        caller,
        messages.askUnconfined(skill.name, limits, fault),
        messages.refusedUnconfined(skill.name, limits, fault),
      )
    }
  }

  /** Without our sandbox the host's own still limits writes, and it allows them only in one folder and in the temporary one. */
  async function startUnconfined(
    { skill, location }: Plan,
    step: Step,
    folders: PrivateFolders,
    caller: Caller,
  ): Promise<Exit> {
    const { directory, workspace, mode } = location
    const workspaceRoot = isWithin(workspace, directory) ? workspace : directory
    const argv = await confineToSession(ctx, caller.agent, { mode, workspaceRoot }, argvOf(step))
    const env = environmentFor(skill, step.runtime, folders)
    return runProcess({ argv, cwd: directory, env }, config.timeoutMs, caller.signal)
  }

  async function startConfined(
    { skill, location, grants }: Plan,
    step: Step,
    folders: PrivateFolders,
    caller: Caller,
    inside: Survey,
  ): Promise<Exit> {
    const git = grants.repositories[0] && (await gitSettingsFor(grants.repositories[0]))
    const env = { ...git?.env, ...environmentFor(skill, step.runtime, folders) }
    const confinement = {
      ...folders,
      read: [
        skill.folder,
        ...step.runtime.read,
        ...grants.read,
        ...grants.asked.map(({ path }) => path),
        ...inside.chains,
        ...(git?.read ?? []),
      ],
      write: grants.write,
      guarded: [...grants.guarded, ...inside.guarded, ...(git?.guarded ?? [])],
      hidden: grants.hidden,
      network: grants.network && !caller.isSample,
    }
    return runConfined(
      { argv: argvOf(step), cwd: location.directory, env },
      confinement,
      config.timeoutMs,
      caller.signal,
    )
  }

  async function runSteps(plan: Plan, folders: PrivateFolders, caller: Caller, isConfined: boolean): Promise<Run> {
    const { skill, grants } = plan
    const [inside, secrets] = [isConfined && survey(grants), grantedVariables(skill)]
    const outcomes: Outcome[] = []
    const finished: FinishedStep[] = []
    for (const step of plan.steps) {
      const { read, write, network } = grants
      const line = mask(JSON.stringify(argvOf(step)), secrets)
      log.write('debug', caller.agent, messages.logStarting(line, JSON.stringify({ read, write, network })))
      const began = performance.now()
      const raw = await (inside
        ? startConfined(plan, step, folders, caller, inside)
        : startUnconfined(plan, step, folders, caller))
      const exit = { ...raw, stdout: mask(raw.stdout, secrets), stderr: mask(raw.stderr, secrets) }
      const outcome = judge(step.action, exit, config.maxOutputBytes)
      const [result, ms] = [
        outcome.failure ? messages.logFailed : messages.logOk,
        Math.round(performance.now() - began),
      ]
      log.write(
        'info',
        caller.agent,
        messages.logRan(skill.name, step.action, result, ms, inside ? '' : messages.logUnconfined),
      )
      outcomes.push(outcome)
      finished.push({ step, exit, failed: outcome.failure !== undefined })
      if (outcome.failure) break
    }
    return { outcomes, advice: inside ? diagnose(plan, inside, finished) : { notes: [messages.ranUnconfined] } }
  }

  async function run(plan: Plan, caller: Caller): Promise<Run> {
    const { skill, grants, location } = plan
    const fault = await sandboxFault()
    await requireApprovals(plan, caller, fault)

    const scratch = realPath(mkdtempSync(join(tmpdir(), 'skill-run-')))
    let removeUnwritten: (() => void) | undefined
    try {
      const keepsCache =
        !caller.isSample && (fault ? location.mode === 'danger-full-access' : location.mode !== 'read-only')
      const folders = {
        temp: join(scratch, 'tmp'),
        cache: realPath(keepsCache ? cacheOf(ctx, skill) : join(scratch, 'cache')),
      }
      for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true, mode: 0o700 })
      removeUnwritten = makeWriteTargets(grants)
      return await runSteps(plan, folders, caller, !fault)
    } finally {
      removeUnwritten?.()
      // A script may leave a folder that it made read-only. That must not cost its result.
      await rm(scratch, { recursive: true, force: true }).catch(() => {})
    }
  }

  return (plan, caller) => {
    const signal = AbortSignal.any([caller.signal, unloading.signal])
    // The host's reason for a stop is an object that reads as nothing.
    return run(plan, { ...caller, signal }).catch((error: unknown) => {
      throw signal.aborted ? new UserError(messages.cancelled(plan.skill.name)) : error
    })
  }
}

/**
 * The model can move a session anywhere, but the user read a grant such as `./logs` as meaning their project. So a
 * run needs approval in another project, and wherever it would write outside the workspace.
 */
function leavesTrustedFolders({ location: { directory, workspace, mode }, grants }: Plan): boolean {
  if (mode === 'danger-full-access' || isWithin(workspace, directory)) return false
  const project = repositoryOf(workspace)?.commonDir
  const isSameProject = project !== undefined && project === repositoryOf(directory)?.commonDir
  return !isSameProject || grants.write.some((path) => !isWithin(workspace, path))
}
