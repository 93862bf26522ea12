import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import {
  causeOf,
  type CommandCall,
  type Context,
  isWithin,
  locate,
  realPath,
  t,
  type Text,
  UserError,
  writeReachOf,
} from '@dsh-lean/core/internal'
import { aliasOf } from '../format/names.ts'
import { runsActions, type Sample, Samples, samplesFileOf } from '../format/samples.ts'
import type { Skill } from '../format/skill.ts'
import { readYaml } from '../format/yaml-file.ts'
import { trustedEntry, type View } from '../library/view.ts'
import { planRun } from '../run/plan.ts'
import type { Services } from '../services.ts'
import { createMatcher } from '../triggers/match.ts'
import { type Command, SKILL } from './shared.ts'

const PASSED = t('passed', '通过')

export function testCommand(ctx: Context, { library, run }: Services): Command {
  /** In a folder of its own that holds only the sample's files, and with no network. */
  async function runSample(skill: Skill, { action, params = {}, files }: Sample, call: CommandCall) {
    const workspace = realPath(mkdtempSync(join(tmpdir(), 'skill-sample-')))
    try {
      writeSampleFiles(workspace, files)
      const reach = writeReachOf(ctx, call.agent) === 'read-only' ? 'read-only' : 'workspace-write'
      const plan = await planRun({ skill, action, params, workspace, reach })
      const { outcomes } = await run({ ...plan, grants: { ...plan.grants, network: false } }, call)
      return { output: outcomes.map(({ output }) => output).join('\n'), failure: outcomes.at(-1)?.failure }
    } catch (error) {
      call.signal.throwIfAborted()
      return { output: '', failure: causeOf(error) }
    } finally {
      rmSync(workspace, { recursive: true, force: true })
    }
  }

  async function testSkill(skill: Skill, view: View, call: CommandCall): Promise<Text[][]> {
    let samples: Sample[]
    try {
      samples = readYaml(samplesFileOf(skill), Samples).value
    } catch (error) {
      return [[skill.name, 'samples.yaml', causeOf(error)]]
    }
    const rivals = view.entries.filter(({ state }) => state === 'auto').map((entry) => entry.skill)
    const match = createMatcher([...new Set([skill, ...rivals])])
    const rows: Text[][] = []
    for (const [index, sample] of samples.entries()) {
      const fault =
        (sample.message && triggerFault(skill, sample, match(sample.message).hits[0]?.skill)) ||
        (runsActions(sample) && outputFault(sample, await runSample(skill, sample, call)))
      rows.push([skill.name, `${index + 1}. ${sample.message ?? JSON.stringify(sample.params ?? {})}`, fault || PASSED])
    }
    return rows
  }

  return {
    path: 'test',
    args: '[name]',
    summary: t("Run a skill's samples.yaml offline, or every skill's", '离线运行某个或全部技能的 samples.yaml'),
    async run({ words: [name] }, call) {
      const view = library.fresh(call.agent)
      const entries = name
        ? [trustedEntry(view, name)]
        : view.entries.filter(({ state }) => state !== 'waiting' && state !== 'shadowed')
      const rows: Text[][] = []
      for (const { skill } of entries) {
        if (existsSync(samplesFileOf(skill))) rows.push(...(await testSkill(skill, view, call)))
      }
      if (rows.length === 0) throw new UserError(t('There is no samples.yaml to run.', '没有可运行的 samples.yaml。'))
      const failed = rows.filter((row) => row.at(-1) !== PASSED).length
      const passed = rows.length - failed
      return {
        title: t(`${passed} passed, ${failed} failed`, `${passed} 个通过，${failed} 个失败`),
        blocks: [{ kind: 'table', head: [SKILL, t('Sample', '样例'), t('Result', '结果')], rows }],
      }
    },
  }
}

function writeSampleFiles(workspace: string, files: Sample['files']): void {
  for (const [written, text] of Object.entries(files)) {
    const path = locate(workspace, written)
    if (!isWithin(workspace, path)) throw new Error(`the sample file "${written}" leaves the workspace`)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text)
  }
}

function triggerFault(skill: Skill, { trigger }: Sample, winner: Skill | undefined): string | undefined {
  const holds = typeof trigger === 'string' ? winner?.alias === aliasOf(trigger) : (winner === skill) === trigger
  return holds ? undefined : `expected trigger: ${trigger}, but the message brings up ${winner?.name ?? 'no skill'}`
}

function outputFault(sample: Sample, { output, failure }: { output: string; failure?: string }): string | undefined {
  if (sample.error === undefined && failure) return failure
  if (sample.error !== undefined && !failure?.includes(sample.error)) {
    return `expected an error with "${sample.error}", got: ${failure ?? 'success'}`
  }
  const missing = sample.output.find((text) => !output.includes(text))
  return missing && `expected "${missing}" in: ${output.slice(0, 300)}`
}
