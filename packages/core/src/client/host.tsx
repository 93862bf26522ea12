import { type ComponentType, useSyncExternalStore } from 'react'
import type { NoteSource } from '../note-source.ts'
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
      ): Promise<{ ok: true; value: unknown } | { ok: false; error: { message: string; details?: object } }>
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

/** A tool call, running or finished, with the calls that it made in Code Mode. */
export interface ToolBlock {
  callId: string
  argsRaw?: string
  call?: { name: string; argsRaw: string } | null
  content?: readonly { type: string; text?: string }[]
  isError?: boolean
  meta?: unknown
  subCalls?: readonly ToolBlock[]
}

/** A row of the chat. */
export type ChatNode = { key: string } & (
  | { kind: 'command'; data: CommandNode }
  | { kind: 'tool-call'; data: { root: ToolBlock } }
  | { kind: 'other' }
)

/** A message that the user did not type, such as a plugin's note. The chat has no row for it. */
interface ContextMessage {
  source: NoteSource
}

interface Chat {
  legacy: { nodes: readonly (CommandNode | { kind: 'other' })[] }
  locations: { getTurn(turn: number): readonly string[] }
  nodes: {
    get(key: string): ChatNode | undefined
    turnDataSource(turn: number, kind: 'context'): { getSnapshot(): readonly ContextMessage[] }
  }
}

type Selector<State> = <Part>(select: (state: State) => Part, isSame?: (a: Part, b: Part) => boolean) => Part

interface SessionSlotProps {
  sessionId: string
  useChat: Selector<Chat>
  useProjection: (key: 'agentPreset') => string | null | undefined
  useSession: Selector<{ running: boolean; blank: boolean; promptAttempted: boolean }>
}

/** What a view beside the composer is told. */
export interface ComposerProps {
  sessionId: string
  /** No message has been sent, so the host shows no transcript. */
  isBlank: boolean
  running: boolean
  preset: string | null
  nodes: Chat['legacy']['nodes']
}

/** Renders `View` above the composer (`dock`) or in its tool row (`left`). */
export function mountAtComposer(
  ctx: ClientContext,
  place: 'dock' | 'left',
  plugin: string,
  View: ComponentType<ComposerProps>,
): void {
  function AtComposer({ sessionId, useSession, useChat, useProjection }: SessionSlotProps) {
    const preset = useProjection('agentPreset') ?? null
    const { running, blank, promptAttempted } = useSession((session) => session)
    const nodes = useChat((chat) => chat.legacy.nodes)
    return (
      <View
        sessionId={sessionId}
        nodes={nodes}
        running={running}
        preset={preset}
        isBlank={blank && !running && !promptAttempted}
      />
    )
  }
  mountSlot(ctx, { name: `conversation.input.${place}`, id: `dsh-lean-${plugin}` }, AtComposer)
}

/**
 * Renders `View` below each finished turn, with that turn's rows. The host folds a turn's tool calls and commands away
 * when it ends and never shows a plugin's notes, so this is the place for what the user must see.
 */
export function mountAfterTurn(
  ctx: ClientContext,
  id: string,
  View: ComponentType<{ sessionId: string; nodes: readonly ChatNode[]; contexts: readonly ContextMessage[] }>,
): void {
  function AfterTurn({ sessionId, turn, useChat }: SessionSlotProps & { turn: { turn: number } }) {
    const nodes = useChat(
      (chat) => chat.locations.getTurn(turn.turn).flatMap((key) => chat.nodes.get(key) ?? []),
      (a, b) => a.length === b.length && a.every((node, index) => node === b[index]),
    )
    const contexts = useChat((chat) => chat.nodes.turnDataSource(turn.turn, 'context').getSnapshot())
    return <View sessionId={sessionId} nodes={nodes} contexts={contexts} />
  }
  mountSlot(ctx, { name: 'conversation.chat.turnTail', id: `dsh-lean-${id}` }, AfterTurn)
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
