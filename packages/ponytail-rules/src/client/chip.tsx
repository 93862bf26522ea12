import {
  addStyles,
  type ClientContext,
  type ComposerProps,
  mountAtComposer,
  useRpc,
  useSay,
} from '@dsh-lean/core/internal/client'
import { useEffect, useState } from 'react'
import type { Chip } from '../chip.ts'
import { messages } from '../locales/index.ts'
import { LEVELS, PLUGIN } from '../names.ts'

// An invisible select lies over the chip, so the menu is the system's own and works by keyboard and on a phone.
const STYLES = `
.lean-ponytail-chip {
  position: relative; flex: none; padding: 1px 8px; border: 1px solid var(--dsw-alias-border-l3); border-radius: 12px;
  color: var(--dsw-alias-label-secondary); white-space: nowrap;
  font: var(--dsh-content-font-size-secondary, 13px)/1.55 var(--dsw-font-family);
}
.lean-ponytail-chip b { font-weight: 600; }
.lean-ponytail-chip:not([data-level='off']) b { color: var(--dsw-alias-state-business-primary); }
.lean-ponytail-chip select { position: absolute; inset: 0; width: 100%; opacity: 0; font: inherit; cursor: pointer; }
.lean-ponytail-chip :is(option, optgroup) { background: var(--dsw-alias-bg-layer-1); color: var(--dsw-alias-label-primary); }
.lean-ponytail-chip:has(select:hover) { background: var(--dsw-alias-interactive-bg-hover); }
.lean-ponytail-chip:has(:focus-visible) { outline: 2px solid var(--dsw-alias-state-business-primary); }
@media (max-width: 600px) { .lean-ponytail-chip > span { display: none; } }
`

/** The level also changes where this page cannot see it: in another tab, or in `state`. */
const REFRESH_MS = 2000

/** A number that rises every little while, as long as the page can be seen. */
function useTicks(): number {
  const [ticks, setTicks] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTicks((count) => count + 1), REFRESH_MS)
    return () => clearInterval(timer)
  }, [])
  return ticks
}

/** The plugin's slash command, unless it is switched off or another plugin owns its name. */
export function useCommand(ctx: ClientContext): string | undefined {
  const { value: name } = useRpc<string>(ctx, PLUGIN, 'command', ctx.locale.getSnapshot().active)
  return name ? `/${name}` : undefined
}

export function mountChip(ctx: ClientContext): void {
  function LevelChip({ sessionId, nodes, running }: ComposerProps) {
    const [say, command, ticks] = [useSay(), useCommand(ctx), useTicks()]
    const finishedCommands = nodes.filter((node) => node.kind === 'command' && node.outcome).length
    const { value: chip } = useRpc<Chip>(ctx, PLUGIN, 'chip', sessionId, `${finishedCommands} ${running} ${ticks}`)
    if (!chip) return null

    // A choice runs the command, so it is logged and answered as if it had been typed.
    function choose(words: string) {
      const args = { agentId: sessionId, line: `${command} ${words}`, submittedAttachments: [] }
      // If the host cannot be reached, the chip goes on showing the old level.
      ctx.connection.rpc.call('/api', 'commands/execute', { args }).catch(() => {})
    }
    const options = (flag: string) =>
      LEVELS.map((level) => <option key={level} value={level + flag}>{`${level} · ${say(messages[level])}`}</option>)
    const current = chip.isOwnLevel || !chip.inProject ? `${chip.level} --session` : chip.level

    return (
      <span className="lean-ponytail-chip" data-level={chip.level} title={say(messages.chipSource(chip.source))}>
        <span>Ponytail </span>
        <b>{chip.level}</b>
        {command && (
          <select aria-label={say(messages.chipLabel)} value={current} onChange={({ target }) => choose(target.value)}>
            {chip.inProject && <optgroup label={say(messages.thisProject)}>{options('')}</optgroup>}
            <optgroup label={say(messages.thisSession)}>{options(' --session')}</optgroup>
          </select>
        )}
      </span>
    )
  }

  addStyles(ctx, STYLES)
  mountAtComposer(ctx, 'left', PLUGIN, (props) => <LevelChip key={props.sessionId} {...props} />)
}
