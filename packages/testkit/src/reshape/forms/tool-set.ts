// Each step has a `toolSet` of the tools whose conditions hold, and an executor supplies `run_code`.
import { forPlugins, onService, wrap } from '../patch.ts'
import { type Agent, settled, settleSteps, takeBatches, type Tool, type Tools } from '../steps.ts'

const isTransport = ({ name }: Tool) => name === 'run_code'
const visibleTo = (tools: Tools, agent: Agent) => [...tools.view(agent).visible.values()]

function definitions(this: Tools, agent: Agent, toolSet?: Set<string>): Tool[] {
  return visibleTo(this, agent).filter((tool) => !isTransport(tool) && (toolSet?.has(tool.name) ?? true))
}

function selectExecutor(this: Tools, agent: Agent): object {
  return { describe: (given: Tool[]) => ({ schemas: [...given, ...visibleTo(this, agent).filter(isTransport)] }) }
}

settleSteps(
  (_, agent) => ({ toolSet: settled.get(agent) }),
  (live, { toolSet }) => live.filter(({ name }) => toolSet?.has(name) ?? true),
)

onService<Tools>('tools', (tools) => {
  Object.assign(tools, { definitions, selectExecutor, setExecutor() {} })
  forPlugins(tools, 'schemas', definitions)
  wrap(tools, 'createExecution', (create, _, call) => {
    const created = create(call)
    Object.assign(created.exec, { toolSet: settled.get(call.agent) })
    return created
  })
  // Here `todo_write` stands for the tools with a condition that holds, which no call reaches without the set.
  takeBatches(tools, (name, { toolSet }) => name !== 'todo_write' || toolSet !== undefined)
})
