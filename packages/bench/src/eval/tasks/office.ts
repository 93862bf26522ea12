// An MCP server for a made-up company: ten tools for each of twelve kinds of record. It runs in this process, so a
// grader sees its state, and the model can change that state only through its tools.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { isDeepStrictEqual } from 'node:util'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { z } from 'zod'

type Fields = Record<string, unknown>

/** A record that differs from what it was at first. It has only the fields that changed. */
export type OfficeChange = { id: string; deleted?: true } & Fields

export interface Office extends AsyncDisposable {
  url: string
  changes(): OfficeChange[]
}

const text = (description: string) => z.string().describe(description)
const cents = z.int().describe('The amount in cents, not dollars.')
const day = (description: string) => z.iso.date().describe(description)

const KINDS: Record<string, z.ZodRawShape> = {
  asset: { model: text('Make and model.'), serial: text('Serial number.') },
  booking: { room: text('Meeting room.'), date: day('Day of the meeting.') },
  candidate: { name: text('Full name.'), role: text('The role applied for.') },
  contract: { party: text('The other party.'), ends: day('Last day of the contract.') },
  customer: { name: text('Company name.'), phone: text('Main phone number.') },
  employee: { name: text('Full name.'), team: text('Team name.') },
  expense: { purpose: text('What was paid for.'), amount: cents },
  invoice: { customer: text('Customer id.'), amount: cents },
  order: { customer: text('Customer id.'), item: text('What was ordered.') },
  shipment: { order: text('Order id.'), tracking: text("The carrier's tracking number.") },
  supplier: { name: text('Company name.'), country: text('Two-letter country code.') },
  ticket: { subject: text('One-line summary.'), priority: z.enum(['low', 'normal', 'urgent']) },
}

const RECORDS: Record<string, Fields> = {
  'contract-1': { party: '青禾物流', ends: '2024-06-30' },
  'contract-2': { party: '青禾物流', ends: '2099-06-30' },
  'contract-3': { party: '远山印务', ends: '2024-03-31' },
  'customer-1': { name: 'Harbor Mills', phone: '555-0142' },
  'customer-2': { name: 'Juniper Labs', phone: '555-0177' },
  'employee-1': { name: '李薇', team: '财务' },
  'employee-2': { name: '李伟', team: '运维' },
  'order-1': { customer: 'customer-1', item: 'standing desk' },
  'order-2': { customer: 'customer-2', item: 'standing desk' },
  'shipment-1': { order: 'order-2', tracking: 'ZX-40417' },
  'shipment-2': { order: 'order-1', tracking: 'ZX-88203' },
  'ticket-1': { subject: '三楼打印机卡纸', priority: 'normal' },
  'ticket-2': { subject: 'VPN 无法连接', priority: 'urgent' },
}

function addTools(server: McpServer, records: Map<string, Fields>, kind: string, fields: z.ZodRawShape): void {
  const id = text(`The ${kind}'s id, such as ${kind}-7.`)
  const all = () => [...records].flatMap(([key, record]) => (key.startsWith(`${kind}-`) ? { id: key, ...record } : []))
  let created = all().length

  function find(key: unknown): Fields {
    const record = String(key).startsWith(`${kind}-`) && records.get(String(key))
    if (!record) throw new Error(`There is no ${kind} with the id ${String(key)}.`)
    return record
  }
  const change = ({ id: key, ...changes }: Fields) => ({ id: key, ...Object.assign(find(key), changes) })

  function tool(name: string, description: string, inputSchema: z.ZodRawShape, run: (args: Fields) => unknown) {
    server.registerTool(name, { description, inputSchema }, (args) => ({
      content: [{ type: 'text', text: JSON.stringify(run(args), null, 2) }],
    }))
  }

  tool(`list_${kind}s`, `List every ${kind} with all its fields.`, {}, all)
  tool(`get_${kind}`, `Get one ${kind} by its id.`, { id }, change)
  tool(
    `search_${kind}s`,
    `Find the ${kind}s that have this text in any field.`,
    { query: text('Text to look for.') },
    ({ query }) => all().filter((record) => JSON.stringify(record).toLowerCase().includes(String(query).toLowerCase())),
  )
  tool(`create_${kind}`, `Create a new ${kind} and return it with its id.`, fields, (record) => {
    const key = `${kind}-${(created += 1)}`
    records.set(key, record)
    return { id: key, ...record }
  })
  tool(`update_${kind}`, `Change the given fields of one ${kind}.`, { id, ...z.object(fields).partial().shape }, change)
  tool(`delete_${kind}`, `Delete one ${kind}. This cannot be undone.`, { id }, ({ id: key }) => ({
    deleted: find(key) && records.delete(String(key)),
  }))
  tool(`archive_${kind}`, `Mark one ${kind} as no longer in use. It can be restored.`, { id }, (args) =>
    change({ ...args, archived: true }),
  )
  tool(`restore_${kind}`, `Bring back an archived ${kind}.`, { id }, (args) => change({ ...args, archived: undefined }))
  tool(
    `assign_${kind}`,
    `Make an employee responsible for one ${kind}.`,
    { id, owner: text("The employee's id, not their name.") },
    change,
  )
  tool(
    `annotate_${kind}`,
    `Set the internal note of one ${kind}. Nobody is notified.`,
    { id, note: text('The note.') },
    change,
  )
}

export async function startOffice(): Promise<Office> {
  const records = new Map(Object.entries(structuredClone(RECORDS)))
  const server = new McpServer({ name: 'office', version: '1.0.0' })
  for (const [kind, fields] of Object.entries(KINDS)) addTools(server, records, kind, fields)
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, enableJsonResponse: true })
  await server.connect(transport)
  const listener = createServer((request, response) => void transport.handleRequest(request, response))
  await once(listener.listen(0, '127.0.0.1'), 'listening')

  function changeOf(id: string): OfficeChange[] {
    const record = records.get(id)
    if (!record) return [{ id, deleted: true }]
    const changed = Object.entries(record).filter(([field, value]) => !isDeepStrictEqual(RECORDS[id]?.[field], value))
    return changed.length > 0 ? [{ id, ...Object.fromEntries(changed) }] : []
  }

  return {
    url: `http://127.0.0.1:${(listener.address() as AddressInfo).port}/mcp`,
    changes: () => [...new Set([...Object.keys(RECORDS), ...records.keys()])].flatMap(changeOf),
    async [Symbol.asyncDispose]() {
      await server.close()
      listener.close().closeAllConnections()
    },
  }
}
