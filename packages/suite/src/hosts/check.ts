import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { boot, findChromium, type HomeOptions, PLUGINS, probe } from '@dsh-lean/testkit'
import { CARDS_JOB } from './cards.ts'
import { drive } from './driver.ts'
import { FILES, type Job, JOBS, STOCK_JOB } from './jobs.ts'

export interface Outcome {
  /** Which plugins the host had. */
  setup: string
  job: Job
  failure?: string
  /** Why the job could not be tried on this machine. */
  skipped?: string
}

const JOB_TIMEOUT_MS = 120_000

async function failureOf(work: Promise<unknown>): Promise<string | undefined> {
  const { promise, resolve } = Promise.withResolvers<string | undefined>()
  const timer = setTimeout(resolve, JOB_TIMEOUT_MS, `no answer in ${JOB_TIMEOUT_MS / 1000} s`)
  work.then(
    () => resolve(undefined),
    (error: unknown) => resolve(error instanceof Error ? error.message : String(error)),
  )
  return promise.finally(() => clearTimeout(timer))
}

async function* onOneHost(options: HomeOptions, setup: string, jobs: Job[]): AsyncGenerator<Outcome> {
  const booting = boot({ ...options, files: FILES, rows: [probe] })
  const bootFailure = await failureOf(booting)
  if (bootFailure !== undefined) return yield* jobs.map((job) => ({ setup, job, failure: bootFailure }))
  await using rig = await booting
  for (const job of jobs) yield { setup, job, failure: await failureOf(job.run(drive(rig))) }
}

/** The host alone, and if that works each plugin alone and all together. Each setup has a new home in `scratch`. */
export async function* checkHost(bin: string, scratch: string): AsyncGenerator<Outcome> {
  const having = (plugins: string[]) => ({ bin, plugins, root: mkdtempSync(join(scratch, 'home-')) })
  for await (const outcome of onOneHost(having([]), 'no plugin', [STOCK_JOB])) {
    yield outcome
    if (outcome.failure !== undefined) return
  }
  for (const plugin of PLUGINS) {
    const jobs = JOBS.filter((job) => job.plugin === plugin)
    yield* onOneHost(having([plugin]), 'alone', jobs)
  }
  const hasBrowser = findChromium() !== undefined
  yield* onOneHost(having(PLUGINS), 'together', hasBrowser ? [...JOBS, CARDS_JOB] : JOBS)
  if (!hasBrowser) yield { setup: 'together', job: CARDS_JOB, skipped: 'Install Chromium, or set CHROMIUM_PATH.' }
}
