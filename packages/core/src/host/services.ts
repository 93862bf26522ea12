// The host's services for which npm has no types at DSH 0.2, as far as the plugins use them.
import type { Context } from '@deepseek-ai/cordis'
import type { Entry } from '@deepseek-ai/cordis-plugin-loader'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'

interface PresetDisplay {
  name?: string
  description?: string
}

interface AgentPresets {
  readonly defaultId: string
  list(): Promise<(PresetDisplay & { id: string; broken?: string })[]>
  resolve(id?: string): Promise<{ id: string }>
  readDocument(id: string): Promise<PresetDisplay & { content: string }>
  register(definition: PresetDisplay & { id: string; plugins: unknown }): Promise<() => Promise<void>>
  composedPreset(agentContext: Context): string | undefined
}

interface SessionProjections {
  register<State>(definition: {
    key: string
    stateVersion: number
    stateSchema: { parse(stored: unknown): State }
    init(): State
    apply(state: State, event: SessionEvent): State
  }): PromiseLike<{ stateOf?(session: Session): unknown }>
  stateOf?(session: Session, key: string): unknown
}

interface Route {
  path: string
  methods: string[]
  requestBody: 'buffered'
  fetch(request: Request): Promise<Response>
}

type RowConfig = Record<string, unknown>

declare module '@deepseek-ai/cordis' {
  interface Context {
    agentPresets: AgentPresets
    configEditor: { edit(row: Entry, change: (current: RowConfig, inherited: RowConfig) => RowConfig): Promise<void> }
    connection: { fetch: { register(route: Route): () => void } }
    pluginManager: { setBundleEnabled(name: string, enabled: boolean): Promise<{ application: string }> }
    profileContext: { name: string; home: string; installAnchor: string }
    sessionPersistence: { root?: string }
    sessionProjections: SessionProjections
    workingDirectory: { get(session: Session): string }
  }
  interface Events {
    'agent-preset/selected'(sessionId: string, preset: string): void
    /** Ours. A listener resolves once its plugin has registered its presets. */
    'dsh-lean/presets-wanted'(): Promise<void>
  }
}
