import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { createHome, type HomeOptions } from './home.ts'
import { type Script, startModel } from './model.ts'
import type { ModelRequest } from './request.ts'

/** Runs one task on the `headless` profile in a new home, and returns what it sent and printed. */
export async function runHeadless(
  options: HomeOptions,
  task: string,
  script: Script = [],
): Promise<{ requests: ModelRequest[]; output: string }> {
  const home = await createHome({ ...options, profile: 'headless' })
  const model = await startModel()
  try {
    const requests = model.on(task, script)
    const { stdout } = await promisify(execFile)(process.execPath, [...home.launch, task], {
      cwd: home.workspace,
      env: home.env(model.url),
    })
    return { requests, output: stdout }
  } finally {
    model.stop()
    home.remove()
  }
}
