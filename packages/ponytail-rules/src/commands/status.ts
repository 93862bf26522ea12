import {
  type Agent,
  type Block,
  estimateTokens,
  joinText,
  muted,
  type Report,
  t,
  type Text,
  warning,
} from '@dsh-lean/core/internal'
import { decide, type Verdict } from '../level/defaults.ts'
import { inspect, type Ponytail, type View } from '../ponytail.ts'
import type { Route, RouteOf } from '../rules/delivery.ts'

export function describe({ level, source }: Verdict): Text {
  return joinText([level, t(', from ', '，来自 '), source])
}

const MAX_LISTED = 20

function listed(items: readonly string[]): string[] {
  const left = items.length - MAX_LISTED
  return left > 0 ? [...items.slice(0, MAX_LISTED), `… +${left}`] : [...items]
}

export function skipped(problems: readonly string[]): Block[] {
  return listed(problems).map((problem) => warning(joinText([t('skipped: ', '已跳过：'), problem])))
}

/** Why a session has no skills, if that is not for want of files. */
export function whyNoSkills({ ctx, options }: Ponytail, { level }: View): Text | undefined {
  if (!options.skills) return t('none: the config has skills: false', '无：配置为 skills: false')
  if (!ctx.get('skills')) return t('none: this profile has no skills service', '无：此 profile 没有 skills 服务')
  return level === 'off' ? t('none while the level is off', '级别为 off 时不提供') : undefined
}

export async function status(ponytail: Ponytail, agent: Agent, routeOf: RouteOf): Promise<Report> {
  const view = inspect(ponytail, agent)
  const { commandName, dirName } = ponytail.options
  const noFolder = t(
    `no ${dirName} here or above; /${commandName} init makes one`,
    `此处及上级均无 ${dirName}；可用 /${commandName} init 创建`,
  )
  const rulesPath = view.folder?.hasRules ? view.rules?.path : undefined
  return {
    title: t(`Ponytail level: ${view.level}`, `Ponytail 级别：${view.level}`),
    blocks: [
      {
        kind: 'facts',
        rows: [
          [t('Level', '级别'), describe(view)],
          [t('Folder', '目录'), view.folder?.path ?? noFolder],
          [t('Rules', '规则'), rulesPath ?? t('packaged', '随包提供')],
          [t('Skills', '技能'), whyNoSkills(ponytail, view) ?? listed(view.skills.map(({ name }) => name)).join(', ')],
          [t('Cost', '开销'), tokenCost(view)],
        ],
      },
      ...(view.level === 'off' ? [] : delivery(ponytail, view, await routeOf(agent))),
      ...view.duplicates.map((path) => warning(t(`duplicate: ${path}`, `重复：${path}`))),
      ...skipped(view.problems),
    ],
  }
}

/** The host cuts a description to this length in its catalog. */
const CATALOG_DESCRIPTION_LENGTH = 500

function tokenCost({ level, rules, skills }: View): Text {
  const catalog = skills
    .filter(({ invocation }) => invocation.modelInvocable)
    .map(({ name, description }) => `- \`${name}\`: ${description.slice(0, CATALOG_DESCRIPTION_LENGTH)}`)
  const count = (text = '') => estimateTokens(text).toLocaleString('en')
  const [ofRules, ofSkills] = [count(rules?.payloads[level]), count(catalog.join('\n'))]
  if (level === 'off') return t('no tokens', '不占用 token')
  return t(
    `about ${ofRules} tokens of rules and ${ofSkills} of skill list`,
    `规则约 ${ofRules} 个 token，技能列表约 ${ofSkills} 个`,
  )
}

function delivery(ponytail: Ponytail, { opening }: View, route: Route): Block[] {
  if (opening) return [muted(t('The rules follow the anchored opening request.', '规则将在锚定的首个请求之后发送。'))]
  const { placement, contextName } = ponytail.options
  const remarks = {
    prompt: [],
    message: [
      muted(
        t(
          `This session's prompt takes no ${placement} of ours, so the rules go in a message.`,
          `本会话的提示词不接受该 ${placement}，规则改由消息发送。`,
        ),
      ),
    ],
    hidden: [
      warning(
        t(
          `The rules are not reaching the model: another plugin hides or replaces the ${placement} "${contextName}".`,
          `规则未送达模型：其他插件隐藏或替换了 ${placement}“${contextName}”。`,
        ),
      ),
    ],
  }
  return remarks[route]
}

export function levels(ponytail: Ponytail, agent: Agent): Report {
  const view = inspect(ponytail, agent)
  const baseline = decide(ponytail.defaults.outside())
  return {
    title: t(`Ponytail level: ${view.level}`, `Ponytail 级别：${view.level}`),
    blocks: [
      {
        kind: 'facts',
        rows: [
          [t('Level', '级别'), describe(view)],
          [t('Baseline', '基线'), describe(baseline)],
        ],
      },
      ...skipped(baseline.problems),
    ],
  }
}
