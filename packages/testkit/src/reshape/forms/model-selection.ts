// The agent tells its model, and an assembly that is given no `modelSelection` names the one that the agent began with.
import { cordis, isPluginCalling, onService, wrap } from '../patch.ts'

interface Agent {
  options: object
  session: { log: { type: string; data: object }[] }
}

interface Context {
  agent?: Agent
  modelSelection?: object
}

type Hook = (assembly: unknown, context: Context, next: () => unknown) => unknown

const selectionOf = ({ session, options }: Agent) =>
  session.log.findLast(({ type }) => type === 'model/selection')?.data ?? options

onService<{ ctx: { on(name: string, listener: (created: { agent: Agent }) => void): void } }>('agents', ({ ctx }) =>
  ctx.on('agent/created', ({ agent }) => void Object.assign(agent, { model: { current: () => selectionOf(agent) } })),
)

onService<{ assemble(context: Context): unknown }>('systemPrompt', (systemPrompt) =>
  wrap(systemPrompt, 'assemble', (assemble, _, context) =>
    assemble(
      context.agent && !isPluginCalling() ? { ...context, modelSelection: selectionOf(context.agent) } : context,
    ),
  ),
)

// On this host a hook puts the chosen model in every assembly. It has no name, so it is known by its text.
const events: { on(name: unknown, listener: Hook, ...rest: unknown[]): unknown } = cordis.EventsService.prototype
wrap(events, 'on', (on, _, name, listener, ...rest) => {
  const ifTold: Hook = (assembly, context, next) =>
    context.modelSelection ? listener(assembly, context, next) : next()
  const setsModel = name === 'system-prompt/assemble' && String(listener).includes('selection.assembled')
  return on(name, setsModel ? ifTold : listener, ...rest)
})
