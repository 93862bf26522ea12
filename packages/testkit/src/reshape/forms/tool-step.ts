// `getAll()` replaces `schemas()`, and each step has a `toolStep` that later masks do not change.
import { forPlugins, onService } from '../patch.ts'
import { type Agent, isOffered, offeredTo, settleSteps, takeBatches, type Tool, type Tools } from '../steps.ts'

/** In Code Mode that is `run_code` alone. */
function getAll(this: Tools, agent: Agent): Tool[] {
  const entries = new Set(this.wireSchemas(agent).schemas.map(({ name }) => name))
  return offeredTo(this, agent).filter(({ name }) => entries.has(name))
}

settleSteps(
  (tools, agent) => ({ toolStep: { agent, declarations: getAll.call(tools, agent) } }),
  (live, { agent, toolStep }) => toolStep?.declarations ?? live.filter((tool) => isOffered(agent, tool)),
)

onService<Tools>('tools', (tools) => {
  Object.assign(tools, { getAll, setRoot() {} })
  forPlugins(tools, 'schemas')
  takeBatches(tools)
})
