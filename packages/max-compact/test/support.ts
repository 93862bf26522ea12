import { boot, type HomeOptions, type ModelRequest, type Rig, SHELL } from '@dsh-lean/testkit'
import { beforeAll } from 'vitest'

export const ON = { lazy: { enabled: true }, diet: true }
export const RESIDENT = `ask_user_question ${SHELL} edit glob grep mc_call mc_discover read skill write`
  .split(' ')
  .sort()

export const discover = (query: string) => ({ tool: 'mc_discover', args: { query } })
export const call = (name: string, args?: unknown) => ({ tool: 'mc_call', args: { name, arguments: args } })
export const schemaOf = (name: string) => `{"name":"${name}","description":`
export const toolIn = (request: ModelRequest, name: string) => request.tools.find((tool) => tool.name === name)!

function bootWith(row: object, options: HomeOptions = {}) {
  return boot({ plugins: ['max-compact'], ...options, config: { 'max-compact': row, ...options.config } })
}

/** One host for all the tests of a file. */
export function sharedRig(row: object, options: HomeOptions = {}) {
  let rig: Rig
  beforeAll(async () => {
    rig = await bootWith(row, options)
    return () => rig.stop()
  })
  return () => rig
}

let asked = 0

/** The first request of a new session. */
export async function firstRequest(rig: Rig, agentPreset?: string) {
  const session = await rig.open({ agentPreset })
  return (await session.say(`hello ${++asked}`)).first
}
