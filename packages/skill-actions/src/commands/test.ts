import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import {
  type CommandCall,
  type Context,
  inLocale,
  isWithin,
  joinText,
  locate,
  realPath,
  type Text,
  textOfError,
  UserError,
} from '@dsh-lean/core/internal'
import { aliasOf } from '../format/names.ts'
import { runsActions, type Sample, Samples, samplesFileOf } from '../format/samples.ts'
import type { Skill } from '../format/skill.ts'
import { checked, readYaml } from '../format/yaml-file.ts'
import { entriesNamed, skillsIn, unusable, type View } from '../library/view.ts'
import { messages } from '../locales/index.ts'
import { locationOf } from '../run/location.ts'
import { planRun } from '../run/plan.ts'
import type { Services } from '../services.ts'
import { createMatcher } from '../triggers/match.ts'
import type { Command } from './shared.ts'

interface SampleRun {
  output: string
  failure?: Text
  notes: Text[]
}

export function testCommand(ctx: Context, { library, run }: Services): Command {
  /** In a folder of its own that holds only the sample's files, and with no network. */
  async function runSample(
    skill: Skill,
    { action, params = {}, files }: Sample,
    call: CommandCall,
  ): Promise<SampleRun> {
    const directory = realPath(mkdtempSync(join(tmpdir(), 'skill-sample-')))
    try {
      writeSampleFiles(directory, files)
      const session = locationOf(ctx, call.agent, library.home)
      const mode = session.mode === 'read-only' ? session.mode : 'workspace-write'
      const location = { ...session, directory, workspace: directory, mode } as const
      const plan = await planRun({ skill, action, params, location, project: session })
      const { outcomes, advice } = await run(plan, { ...call, isSample: true })
      const notes = advice.fix ? advice.notes : []
      return { output: outcomes.map(({ output }) => output).join('\n'), failure: outcomes.at(-1)?.failure, notes }
    } catch (error) {
      if (call.signal.aborted) throw error
      return { output: '', failure: textOfError(error), notes: [] }
    } finally {
      rmSync(directory, { recursive: true, force: true })
    }
  }

  async function testSkill(skill: Skill, view: View, call: CommandCall): Promise<Text[][]> {
    let samples: Sample[]
    try {
      samples = checked(readYaml(samplesFileOf(skill)), Samples)
    } catch (error) {
      return [[skill.name, 'samples.yaml', textOfError(error)]]
    }
    const match = createMatcher([...new Set([skill, ...skillsIn(view, 'auto')])])
    const rows: Text[][] = []
    for (const [index, sample] of samples.entries()) {
      const fault =
        (sample.message && triggerFault(skill, sample, match(sample.message).hits[0]?.skill)) ||
        (runsActions(sample) && outputFault(sample, await runSample(skill, sample, call)))
      rows.push([
        skill.name,
        `${index + 1}. ${sample.message ?? JSON.stringify(sample.params ?? {})}`,
        fault || messages.passed,
      ])
    }
    return rows
  }

  return {
    path: 'test',
    args: '[name]',
    summary: messages.testSummary,
    async run({ words: [name] }, call) {
      const view = library.fresh(call.agent)
      const nearest = name === undefined ? undefined : entriesNamed(view, name)[0]
      if (nearest?.state === 'waiting') throw unusable(nearest)
      const entries = (nearest ? [nearest] : view.entries).filter(({ skill }) => existsSync(samplesFileOf(skill)))

      const rows: Text[][] = []
      const skipped = nearest
        ? []
        : view.broken.map(({ path, problem }) => [basename(path), '', messages.skipped(problem)])
      for (const { skill, state, cause } of entries) {
        if (state === 'waiting' || state === 'shadowed') skipped.push([skill.name, '', messages.skipped(cause)])
        else rows.push(...(await testSkill(skill, view, call)))
      }
      if (rows.length + skipped.length === 0) throw new UserError(messages.noSamples)
      const passed = rows.filter((row) => row.at(-1) === messages.passed).length
      return {
        title: messages.testTally(passed, rows.length - passed, skipped.length),
        blocks: [
          { kind: 'table', head: [messages.skill, messages.sample, messages.result], rows: [...skipped, ...rows] },
        ],
      }
    },
  }
}

function writeSampleFiles(directory: string, files: Sample['files']): void {
  for (const [written, text] of Object.entries(files)) {
    const path = locate(directory, written)
    if (!isWithin(directory, path)) throw new UserError(messages.sampleFileLeaves(written))
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text)
  }
}

function triggerFault(skill: Skill, { trigger }: Sample, winner: Skill | undefined): Text | undefined {
  const holds = typeof trigger === 'string' ? winner?.alias === aliasOf(trigger) : (winner === skill) === trigger
  return holds ? undefined : messages.wrongTrigger(String(trigger), winner?.name ?? messages.noSkill)
}

function outputFault(sample: Sample, { output, failure, notes }: SampleRun): Text | undefined {
  if (sample.error === undefined && failure) return joinText([failure, ...notes], '\n')
  if (sample.error !== undefined && !inLocale(failure ?? '', 'en').includes(sample.error)) {
    return messages.wrongError(sample.error, failure ?? messages.success)
  }
  const missing = sample.output.find((text) => !output.includes(text))
  return missing && joinText([messages.wrongOutput(missing, output.slice(0, 300)), ...notes], '\n')
}
