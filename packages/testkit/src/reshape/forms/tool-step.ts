// After DSH 0.2.3-alpha.2: `getAll()` for `schemas()`, and a `toolStep` that later masks do not change.
import { removeForPlugins } from '../patch.ts'
import { type Agent, isOffered, settleSteps, takeBatches, type Tools, tools, visibleTo } from '../steps.ts'

function getAll(service: Tools, agent: Agent) {
  const entries = new Set(service.wireSchemas(agent).schemas.map(({ name }) => name))
  return visibleTo(service, agent).filter((tool) => entries.has(tool.name) && isOffered(agent, tool))
}

settleSteps(
  (service, agent) => ({ toolStep: { declarations: getAll(service, agent) } }),
  (live, { agent, toolStep }) => toolStep?.declarations ?? live.filter((tool) => isOffered(agent, tool)),
)

Object.assign(tools, {
  setRoot() {},
  getAll(this: Tools, agent: Agent) {
    return getAll(this, agent)
  },
})
removeForPlugins(tools, 'schemas')
takeBatches()
