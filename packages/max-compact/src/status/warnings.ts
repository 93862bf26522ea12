import { isDeepStrictEqual } from 'node:util'
import { type Agent, type Block, t, type Text, warning } from '@dsh-lean/core/internal'
import type { Parts } from '../parts.ts'
import { cloneWarnings } from '../presets/views.ts'
import { fileWarnings } from '../prompt/commands.ts'
import type { Request } from '../request.ts'
import { policyWarnings } from '../sections/set.ts'
import type { Untouched } from '../surface/plan.ts'
import { SEALED, SUSPENDED } from '../words.ts'

const UNTOUCHED: Record<Untouched, Text | undefined> = {
  off: undefined,
  'code-mode': t(
    'This session is in Code Mode, so its tools are left untouched.',
    '本会话处于代码模式，其工具保持原样。',
  ),
  masked: t(
    'Another plugin or a filter has chosen the tools of this session, so they are left untouched.',
    '本会话的工具已由其他插件或过滤器选定，保持原样。',
  ),
  'nothing-to-defer': t(
    "This session's preset has nothing to defer, so its tools are left untouched.",
    '本会话的预设没有可按需加载的工具，保持原样。',
  ),
}

const NO_PRESETS = t(
  'This host has no presets here, so /mc preset does nothing.',
  '宿主在此没有预设，/mc preset 不可用。',
)

/** Each thing that keeps a setting from having its effect, and each loss that a setting causes. */
export function warnings(parts: Parts, agent: Agent, { isSealed }: Request): Block[] {
  const { settings, surfaces, clones } = parts
  const { suspended, sections, prompt, persona } = settings.chosen()
  const problem = settings.store.problem()
  const editsText = sections.length > 0 || [prompt.text, prompt.file, persona.text].some(Boolean)
  const overruled = settings.row.sections
    .filter((rule) => !sections.some((applied) => isDeepStrictEqual(applied, rule)))
    .map(({ name }) => name)
    .join(', ')
  const texts = [
    problem && t(`The stored settings are ignored. ${problem}`, `已忽略保存的设置。${problem}`),
    suspended && SUSPENDED,
    overruled &&
      t(
        `Rules set with /mc section replace the row's, so its rule for ${overruled} is not applied. /mc defaults returns to the row.`,
        `用 /mc section 设置的规则取代了配置行中的规则，因此其中 ${overruled} 的规则未生效。/mc defaults 可恢复。`,
      ),
    UNTOUCHED[surfaces.of(agent).untouched ?? 'off'],
    isSealed && editsText && SEALED,
    !clones.shelf() && NO_PRESETS,
  ]
  return [
    ...texts.flatMap((text) => (text ? warning(text) : [])),
    ...policyWarnings(sections),
    ...fileWarnings(parts, agent, prompt.file),
    ...cloneWarnings(parts),
    ...parts.host.warnings(),
  ]
}
