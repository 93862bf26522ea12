// Preloaded as `one-port.ts?port=<n>`: the process can then connect to 127.0.0.1:<n> and to nothing else,
// whatever a manifest or an .npmrc says. HTTP, TLS and fetch all connect through this method.
import { Socket, type TcpSocketConnectOpts } from 'node:net'

const allowed = `127.0.0.1:${new URL(import.meta.url).searchParams.get('port')}`

Socket.prototype.connect = new Proxy(Reflect.get(Socket.prototype, 'connect'), {
  apply(connect, socket, args: unknown[]) {
    // `net.connect` passes its arguments on as one array.
    const { host, port } = args.flat()[0] as TcpSocketConnectOpts
    if (`${host}:${port}` !== allowed)
      throw new Error(`a rehearsal may connect to ${allowed} only, not ${host}:${port}`)
    return Reflect.apply(connect, socket, args) as Socket
  },
})
