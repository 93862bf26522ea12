import { type ComponentType, useEffect, useState, useSyncExternalStore } from 'react'
import { Locale } from './locale.ts'
import { addStyles, CARD_STYLES } from './styles.ts'

/** What a browser half exports as `inject`. */
export const CLIENT_SERVICES: string[] = ['slots', 'connection', 'locale']

/** The part of the page's plugin context that the cards use. */
export interface ClientContext {
  effect(start: () => () => void): void
  slots: {
    inject(slot: string, register: () => () => void): () => void
    register(options: SlotOptions, component: unknown): () => void
    entries(slot: string): readonly { options: { key?: string }; component: unknown }[]
  }
  connection: {
    rpc: {
      call(
        channel: string,
        endpoint: string,
        payload: unknown,
      ): Promise<{ ok: true; value: unknown } | { ok: false; error: { message: string } }>
    }
  }
  locale: { subscribe(listener: () => void): () => void; getSnapshot(): { active: string } }
}

/** Keyed slots take a `key`; list slots take an `id`. */
type SlotOptions = { name: string; key: string } | { name: string; id: string }

export interface CommandNode {
  kind: 'command'
  commandId: string
  name: string | null
  args: string | null
  outcome: { kind: 'success' | 'error'; text?: string } | null
}

/** What a view beside the composer is told. */
export interface ComposerProps {
  sessionId: string
  /** No message has been sent, so the host shows no transcript. */
  isBlank: boolean
  running: boolean
  nodes: readonly (CommandNode | { kind: 'other' })[]
}

type Selector<State> = <Part>(select: (state: State) => Part) => Part
type Transcript = Pick<ComposerProps, 'nodes'>

/** Early hosts keep the transcript and the composer's phase in the session; later ones have a hook for the chat. */
type SessionSlotProps = { sessionId: string } & (
  | { useChat?: undefined; useSession: Selector<Transcript & { running: boolean; composerPhase: string }> }
  | {
      useChat: Selector<{ legacy: Transcript }>
      useSession: Selector<{ running: boolean; blank: boolean; promptAttempted: boolean }>
    }
)

// A host has one form or the other for good, so the same hooks run at each render.
function useComposer({ sessionId, useSession, useChat }: SessionSlotProps): ComposerProps {
  if (!useChat) {
    const { nodes, running, composerPhase } = useSession((session) => session)
    return { sessionId, nodes, running, isBlank: composerPhase === 'blank' }
  }
  const { running, blank, promptAttempted } = useSession((session) => session)
  const nodes = useChat((chat) => chat.legacy.nodes)
  return { sessionId, nodes, running, isBlank: blank && !running && !promptAttempted }
}

/** Renders `View` above the composer (`dock`) or in its tool row (`left`). */
export function mountAtComposer(
  ctx: ClientContext,
  place: 'dock' | 'left',
  plugin: string,
  View: ComponentType<ComposerProps>,
): void {
  mountSlot(ctx, { name: `conversation.input.${place}`, id: `dsh-lean-${plugin}` }, (props: SessionSlotProps) => (
    <View {...useComposer(props)} />
  ))
}

/** Renders `View` in a host slot, with the card styles and in the host's language. Returns what it registered. */
export function mountSlot<Props extends object>(
  ctx: ClientContext,
  options: SlotOptions,
  View: ComponentType<Props>,
): ComponentType<Props> {
  const subscribe = (listener: () => void) => ctx.locale.subscribe(listener)
  function Localized(props: Props) {
    const locale = useSyncExternalStore(subscribe, () => ctx.locale.getSnapshot().active)
    return (
      <Locale.Provider value={locale}>
        <View {...props} />
      </Locale.Provider>
    )
  }
  addStyles(ctx, CARD_STYLES)
  ctx.slots.inject(options.name, () => ctx.slots.register(options, Localized))
  return Localized
}

/** Calls an endpoint that the host half gave to `serveRpc`. */
export async function callRpc<Value>(
  ctx: ClientContext,
  channel: string,
  endpoint: string,
  payload: unknown = null,
): Promise<Value> {
  const result = await ctx.connection.rpc.call(`/dsh-lean.${channel}`, endpoint, payload)
  if (!result.ok) throw new Error(result.error.message)
  return result.value as Value
}

/** The answer to `callRpc`: `undefined` until it first comes, `null` if it fails. Asks again when `payload` or `revision` changes. */
export function useRpc<Value>(
  ctx: ClientContext,
  channel: string,
  endpoint: string,
  payload: unknown,
  revision?: unknown,
): Value | null | undefined {
  const [value, setValue] = useState<Value | null>()
  const json = JSON.stringify(payload)
  useEffect(() => {
    let wanted = true
    void callRpc<Value>(ctx, channel, endpoint, JSON.parse(json))
      .catch(() => null)
      .then((answer) => wanted && setValue(answer))
    return () => {
      wanted = false
    }
  }, [ctx, channel, endpoint, json, revision])
  return value
}
