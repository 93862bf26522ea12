import {
  addStyles,
  type ClientContext,
  t,
  type ToolViewProps,
  toolViewOf,
  useSay,
} from '@dsh-lean/core/internal/client'
import type { ComponentType } from 'react'
import { CALL } from '../lazy/gateway-schemas.ts'
import { unwrap } from '../lazy/unwrap.ts'

const STYLES = `
.lean-card.lean-call { display: block; padding: 6px 12px; }
.lean-call summary { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.lean-call summary code { margin-left: 8px; color: var(--dsw-alias-label-tertiary); }
.lean-card.lean-call pre { margin: 6px 0; }
`

/** Shows a call through the gateway as the real tool's: its own card if it has one of ours, else its name and arguments. */
export function mountCallView(ctx: ClientContext): ComponentType<ToolViewProps> {
  addStyles(ctx, STYLES)

  return function CallView({ call, sessionId }) {
    const say = useSay()
    const real = unwrap(call.argsRaw)
    const argsRaw = real ? JSON.stringify(real.arguments) : call.argsRaw
    const Own = real && real.name !== CALL ? toolViewOf(ctx, real.name) : undefined
    if (Own) return <Own call={{ ...call, argsRaw }} sessionId={sessionId} />

    const { result } = call
    const state = result ? result.isError && t('failed', '失败') : t('running…', '运行中…')
    return (
      <details className="lean-card lean-call" data-failed={result?.isError || undefined}>
        <summary>
          <strong>{real?.name ?? CALL}</strong>
          {state && <span role="status"> {say(state)}</span>}
          <code>{argsRaw}</code>
        </summary>
        <pre tabIndex={0} aria-label={say(t('Arguments', '参数'))}>
          {real ? JSON.stringify(real.arguments, null, 2) : argsRaw}
        </pre>
        {result && (
          <pre tabIndex={0} aria-label={say(t('Result', '结果'))}>
            {result.text}
          </pre>
        )}
      </details>
    )
  }
}
