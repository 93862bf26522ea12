import {
  addStyles,
  CLIENT_SERVICES,
  type ClientContext,
  type ComposerProps,
  mountAtComposer,
  mountCommandCard,
  t,
  useRpc,
  useSay,
} from '@dsh-lean/core/internal/client'
import type { Chip } from '../chip.ts'
import { PLUGIN } from '../name.ts'

export const inject: string[] = CLIENT_SERVICES

const STYLES = `
.lean-ponytail-chip {
  flex: none; padding: 1px 8px; border: 1px solid var(--dsw-alias-border-l3); border-radius: 12px; cursor: default;
  color: var(--dsw-alias-label-secondary); font: 12px/20px var(--dsw-font-family); white-space: nowrap;
}
.lean-ponytail-chip b { font-weight: 600; }
.lean-ponytail-chip:not([data-level='off']) b { color: var(--dsw-alias-state-business-primary); }
`

export function apply(ctx: ClientContext): Promise<void> {
  function LevelChip({ sessionId, nodes, running }: ComposerProps) {
    const say = useSay()
    // A command or a turn may have changed the level.
    const settled = nodes.filter((node) => node.kind === 'command' && node.outcome).length
    const chip = useRpc<Chip | null>(ctx, PLUGIN, 'chip', sessionId, `${settled} ${running}`)
    if (!chip) return null
    return (
      <span
        className="lean-ponytail-chip"
        data-level={chip.level}
        title={say(t('From: ', '来源：')) + say(chip.source)}
      >
        Ponytail <b>{chip.level}</b>
      </span>
    )
  }

  addStyles(ctx, STYLES)
  mountAtComposer(ctx, 'left', PLUGIN, LevelChip)
  return mountCommandCard(ctx, PLUGIN)
}
