import { lastResult, type Rig, toolNames, transcript, writeFiles } from '@dsh-lean/testkit'
import { expect } from 'vitest'

/** What each plugin is for, done once. Each runs with any other plugins installed. */
const JOBS: Record<string, (rig: Rig) => Promise<void>> = {
  async 'anchored-standard'(rig) {
    const session = await rig.open({ agentPreset: 'anchored-standard' })
    const turn = await session.say('Fix the bug', [{ tool: 'read', args: { file_path: 'notes/a.txt' } }])
    expect(turn.first.tools).toHaveLength(3)
    expect(toolNames(turn.last)).toContain('workflow')
  },

  async 'ask-powerful'(rig) {
    const args = { question: 'Why does it fail?', files: [{ path: 'notes/a.txt' }] }
    const turn = await (await rig.open()).say('I am stuck', [{ tool: 'ask_powerful_model', args }])
    const id = /^Prompt ready: (\S+)/.exec(lastResult(turn.last))?.[1]
    const prompt = await rig.host.api.rpc<{ text: string }>('/dsh-lean.ask-powerful/prompt', id)
    expect(prompt.text).toMatch(/Why does it fail\?.*second line/s)
  },

  async 'max-compact'(rig) {
    const session = await rig.open()
    await session.command('/mc on')
    const turn = await session.say('Any jobs?', [
      { tool: 'mc_discover', args: { query: 'list background jobs' } },
      { tool: 'mc_call', args: { name: 'job_list', arguments: {} } },
    ])
    await session.command('/mc off')
    expect(toolNames(turn.last)).not.toContain('job_list')
    expect(turn.results).toEqual([expect.stringContaining('job_list'), expect.stringContaining('no background jobs')])
  },

  async 'ponytail-rules'(rig) {
    writeFiles(rig.home.root, { 'lean/.ponytail/state': 'full\n' })
    const turn = await (await rig.open({ cwd: `${rig.home.root}/lean` })).say('Add a cache')
    expect(transcript(turn.first)).toContain('PONYTAIL MODE ACTIVE — level: full')
  },

  async 'skill-actions'(rig) {
    const session = await rig.open()
    await session.command('/skills init counter')
    const args = { skill: 'counter', params: { file: 'a.txt' } }
    // Where there is no sandbox, as on Windows, the user is asked.
    const turn = await session.say('run counter', [{ tool: 'skill_run', args }], { approve: true })
    expect(turn.results).toEqual([expect.stringContaining('"lines":2')])
  },
}

/** Checks that the host serves each plugin's browser half, and runs its main job. */
export async function expectMainJobs(rig: Rig, plugins: string[]): Promise<void> {
  writeFiles(rig.home.workspace, { 'notes/a.txt': 'first line\nsecond line\n' })
  for (const plugin of plugins) {
    const script = await fetch(`${rig.host.url}/plugins/@dsh-lean/${plugin}/client.js`)
    expect(await script.text()).toContain(`"@dsh-lean/${plugin}"`)
    const job = JOBS[plugin]
    if (!job) throw new Error(`${plugin} has no main job`)
    await job(rig)
  }
}
