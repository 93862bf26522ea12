import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { type Relay, startRelay } from '../../src/eval/endpoint.ts'

const KEY = 'sk-made-up-$&-0123456789'

async function startEcho() {
  const server = createServer(async (request, response) => {
    const { authorization, 'x-api-key': apiKey } = request.headers
    response.end(JSON.stringify({ url: request.url, authorization, apiKey, body: await text(request) }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` }
}

const post = (relay: Relay, headers: Record<string, string>, body = '') =>
  fetch(`${relay.origin}/v1/chat`, { method: 'POST', headers, body })

test('the relay puts the key in the header, and takes it out of the body', async () => {
  using relay = await startRelay((await startEcho()).url, KEY)
  const bearer = await post(relay, { authorization: `Bearer ${relay.pass}` }, `找到 ${KEY}`)
  expect(await bearer.json()).toEqual({ url: '/v1/chat', authorization: `Bearer ${KEY}`, body: '找到 [key]' })
  expect(await (await post(relay, { 'x-api-key': relay.pass })).json()).toMatchObject({ apiKey: KEY })
})

test('with no key, the endpoint gets no credential', async () => {
  using relay = await startRelay((await startEcho()).url, '')
  expect(await (await post(relay, { 'x-api-key': relay.pass }, 'hi')).json()).toEqual({ url: '/v1/chat', body: 'hi' })
})

test("a command of the model's, which lacks the pass, cannot spend through the relay", async () => {
  using relay = await startRelay((await startEcho()).url, KEY)
  expect((await post(relay, { authorization: 'Bearer guess' })).status).toBe(403)
})

test('an endpoint that is down is named', async () => {
  const { server, url } = await startEcho()
  await once(server.close(), 'close')
  using relay = await startRelay(url, KEY)
  const response = await post(relay, { 'x-api-key': relay.pass })
  expect(response.status).toBe(502)
  expect(await response.text()).toContain(`${url} cannot be reached: connect ECONNREFUSED`)
})
