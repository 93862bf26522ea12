// The `subagent` tool belongs to the preset and not to each agent, and a subagent's task is a message from its parent.
import { cordis, onService, wrap } from '../patch.ts'

interface Message {
  content: object[]
  source: { kind: string }
}

interface Agent {
  session: { header: { origin?: string; parentSession?: string } }
  send(message: Message, ...rest: unknown[]): void
}

interface Agents {
  ctx: { on(name: 'agent/created', listener: (created: { agent: Agent }) => void): void }
}

const registry: { plugin(plugin: { name?: string }, config?: object, ...rest: unknown[]): unknown } =
  cordis.RegistryService.prototype

// This host registers the tool on each agent only to give it the session's choice of models.
wrap(registry, 'plugin', (start, _, plugin, config, ...rest) =>
  start(plugin, plugin.name === 'tool-subagent' ? { ...config, modelSelectionSettings: false } : config, ...rest),
)

onService<Agents>('agents', ({ ctx }) =>
  ctx.on('agent/created', ({ agent }) => {
    const { origin, parentSession: senderSessionId } = agent.session.header
    if (origin !== 'subagent') return
    wrap(agent, 'send', (send, _, message, ...rest) => {
      const source = { kind: 'agent-message', form: 'relay', senderSessionId }
      const content = [{ type: 'text', text: 'Agent lead sent a message: ' }, ...message.content]
      send(message.source.kind === 'user' ? { ...message, source, content } : message, ...rest)
    })
  }),
)
