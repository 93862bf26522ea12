import { boot, type HomeOptions, PLUGINS, probe } from '@dsh-lean/testkit'
import { expect } from 'vitest'
import { drive } from './hosts/driver.ts'
import { FILES, JOBS } from './hosts/jobs.ts'

/** Installs as `options` say, then checks that each of `plugins` has its browser half served and does its jobs. */
export async function expectMainJobs(options: HomeOptions, plugins: string[] = PLUGINS): Promise<void> {
  await using rig = await boot({ ...options, files: FILES, rows: [probe] })
  const driver = drive(rig)
  const page = await (await rig.host.api.get('/')).text()
  for (const plugin of plugins) {
    const path = new RegExp(`"id":"@dsh-lean/${plugin}","url":"([^"]+)"`).exec(page)?.[1]
    const script = await rig.host.api.get(`/${path}`)
    expect(await script.text()).toContain(`"@dsh-lean/${plugin}"`)
    const jobs = JOBS.filter((job) => job.plugin === plugin)
    expect(jobs).not.toEqual([])
    for (const job of jobs) await job.run(driver)
  }
}
