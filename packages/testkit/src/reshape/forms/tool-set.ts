// DSH 0.2.2: each step has a `toolSet` of the tools whose conditions hold, and an executor supplies `run_code`.
import { forPlugins, wrap } from '../patch.ts'
import { type Agent, isOffered, settleSteps, takeBatches, type Tool, type Tools, tools, visibleTo } from '../steps.ts'

const sets = new WeakMap<Agent, Set<string>>()
const isTransport = ({ name }: Tool) => name === 'run_code'

settleSteps(
  (service, agent) => {
    const admitted = visibleTo(service, agent).filter((tool) => isOffered(agent, tool))
    const toolSet = new Set(admitted.map(({ name }) => name))
    sets.set(agent, toolSet)
    return { toolSet }
  },
  (live, { toolSet }) => live.filter(({ name }) => toolSet?.has(name) ?? true),
)

Object.assign(tools, {
  setExecutor() {},
  definitions(this: Tools, agent: Agent, toolSet?: Set<string>) {
    return visibleTo(this, agent).filter((tool) => !isTransport(tool) && (toolSet?.has(tool.name) ?? true))
  },
  selectExecutor(this: Tools, agent: Agent) {
    return { describe: (given: Tool[]) => ({ schemas: [...given, ...visibleTo(this, agent).filter(isTransport)] }) }
  },
})

forPlugins<(agent: Agent) => Tool[]>(
  tools,
  'schemas',
  (schemas) =>
    function (this: Tools, agent: Agent) {
      return schemas.call(this, agent).filter((tool) => !isTransport(tool))
    },
)

wrap(tools, 'createExecution', (create, _, call) => {
  const created = create(call)
  Object.assign(created.exec, { toolSet: sets.get(call.agent) })
  return created
})

// Here `todo_write` stands for the tools with a condition that holds, which no call reaches without the set.
takeBatches((name, { toolSet }) => name !== 'todo_write' || toolSet !== undefined)
