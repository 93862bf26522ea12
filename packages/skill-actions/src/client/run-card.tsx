import {
  Blocks,
  Card,
  type ClientContext,
  type Report,
  type ToolViewProps,
  useRpc,
} from '@dsh-lean/core/internal/client'
import type { ComponentType } from 'react'
import { messages } from '../locales/index.ts'
import { PLUGIN, TOOL } from '../names.ts'

/** The card of one `skill_run` call. Where the host kept no report, as in a fork, it shows what the model was given. */
export function runCard(ctx: ClientContext): ComponentType<ToolViewProps> {
  return function RunCard({ call: { callId, argsRaw, result }, sessionId }) {
    const { value: kept, isOffline } = useRpc<Report>(ctx, PLUGIN, 'run', { sessionId, callId }, result !== undefined)
    const { skill, action, params } = readArguments(argsRaw)
    const name = [skill, action].filter((part) => typeof part === 'string').join(' · ')
    const logged: Report = result
      ? {
          title: result.isError ? messages.failed(name) : messages.ran(name),
          blocks: [{ kind: 'code', text: result.text }],
        }
      : { title: messages.running(name) }
    const isLoading = kept === undefined && !isOffline
    const { title, blocks = [] }: Report = kept ?? (isLoading ? { title: logged.title } : logged)
    return (
      <Card label={`${TOOL} ${JSON.stringify(params ?? {})}`} title={title} failed={result?.isError}>
        <Blocks blocks={blocks} />
      </Card>
    )
  }
}

function readArguments(json: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(json) as object) }
  } catch {
    // The call is still streaming, or is malformed.
    return {}
  }
}
