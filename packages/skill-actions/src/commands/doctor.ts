import { type Agent, causeOf, type Context, t, type Text, warning, writeReachOf } from '@dsh-lean/core/internal'
import { PLUGIN } from '../config.ts'
import { scriptOf, type Skill } from '../format/skill.ts'
import type { View } from '../library/view.ts'
import { grantsOf } from '../run/grants.ts'
import { validatorOf } from '../run/params.ts'
import { runtimeOf } from '../run/runtime.ts'
import { sandboxFault } from '../sandbox/confine.ts'
import type { Services } from '../services.ts'
import { tokenize } from '../triggers/prose.ts'
import type { Command } from './shared.ts'

const MAX_SHOWN = 100

export function doctorCommand(ctx: Context, { library }: Services): Command {
  return {
    path: 'doctor',
    summary: t('Check manifests, triggers, interpreters and the sandbox', '检查清单、触发器、解释器和沙箱'),
    async run(_, { agent }) {
      const view = library.fresh(agent)
      const skills = view.entries.filter(({ state }) => state !== 'shadowed').map(({ skill }) => skill)
      const problems: Text[] = [
        ...view.broken.map(({ problem }) => problem),
        ...view.problems,
        ...[library.trust.problem() ?? []].flat(),
        ...sharedTriggers(view),
        ...(await hostCollisions(ctx, agent, view)),
      ]
      for (const skill of skills) problems.push(...(await runFaults(skill, view.workspace)))

      const fault = await sandboxFault()
      const by = process.platform === 'darwin' ? 'sandbox-exec' : 'bubblewrap'
      const enforced = fault
        ? t(`nothing (${fault}); each run needs approval`, `无（${fault}）；每次运行都需批准`)
        : t(`file reads, file writes and network, by ${by}`, `文件读取、文件写入和网络，由 ${by} 执行`)
      const named = (test: (skill: Skill) => boolean) =>
        skills
          .filter(test)
          .map(({ name }) => name)
          .join(', ') || t('none', '无')
      const waiting = new Set(view.entries.filter(({ state }) => state === 'waiting').map(({ skill }) => skill))
      const count = problems.length
      return {
        title:
          count === 0 ? t('No problems found', '未发现问题') : t(`Problems found: ${count}`, `发现 ${count} 个问题`),
        blocks: [
          ...problems.slice(0, MAX_SHOWN).map(warning),
          {
            kind: 'facts',
            rows: [
              [t('This machine enforces', '本机强制执行'), enforced],
              [t("This session's sandbox", '本会话的沙箱'), writeReachOf(ctx, agent)],
              [t('Have network', '可联网'), named(({ permissions }) => permissions.network.enabled)],
              [t('May run unconfined', '可不受限运行'), named((skill) => library.trust.of(skill) === 'unconfined')],
              [t('Waiting for trust', '等待信任'), named((skill) => waiting.has(skill))],
            ],
          },
        ],
      }
    },
  }
}

function sharedTriggers({ usable }: View): Text[] {
  const uses = [...usable.values()].flatMap(({ skill }) => [
    ...skill.trigger.words.map((word) => ({ skill, shown: word, key: tokenize(word).join(' ') })),
    ...skill.patterns.map(String).map((pattern) => ({ skill, shown: pattern, key: pattern })),
  ])
  return [...Map.groupBy(uses, ({ key }) => key).values()].flatMap((group) => {
    const owners = [...new Set(group.map(({ skill }) => skill))]
    const names = owners.sort((a, b) => b.priority - a.priority || (a.alias < b.alias ? -1 : 1)).map(({ name }) => name)
    const [shown, list] = [group[0]?.shown, names.join(', ')]
    return names.length > 1
      ? t(`"${shown}" triggers ${list}; ${names[0]} wins`, `“${shown}”同时触发 ${list}；${names[0]} 胜出`)
      : []
  })
}

async function hostCollisions(ctx: Context, agent: Agent, { usable, workspace }: View): Promise<Text[]> {
  const listed = (await ctx.get('skills')?.list({ cwd: workspace, scope: agent })) ?? []
  return listed
    .filter(({ name, provider }) => provider !== PLUGIN && usable.has(name))
    .map(({ name, source }) =>
      t(
        `"${name}" collides with a ${source} skill, which takes its place in the catalog`,
        `“${name}”与 ${source} 技能重名，目录中列出的是后者`,
      ),
    )
}

/** What would stop each run before a script starts. */
async function runFaults(skill: Skill, workspace: string): Promise<string[]> {
  const atLine = (keys: PropertyKey[], check: () => unknown) =>
    Promise.resolve()
      .then(check)
      .then(
        () => [],
        (error: unknown) => [`${skill.place(keys)}: ${causeOf(error)}`],
      )
  const faults: string[] = await validatorOf(skill).then(
    () => [],
    (error: unknown) => [causeOf(error)],
  )
  faults.push(...(await atLine(['permissions', 'file'], () => grantsOf(skill, workspace, 'danger-full-access'))))
  for (const [index, action] of skill.actions.entries()) {
    faults.push(...(await atLine(['actions', index], () => runtimeOf(scriptOf(skill, action).language))))
  }
  return faults
}
