// Runs in the host's process. No variable moves the addresses of its web tools, market and accounts.
import { Socket } from 'node:net'

const connect = Reflect.get(Socket.prototype, 'connect') as (this: Socket, ...args: unknown[]) => Socket

/** `undefined` for a local pipe. Node passes the arguments as given, or already gathered in an array. */
function hostIn(args: unknown[]): string | undefined {
  const [first, second] = args.flat()
  if (typeof first === 'object' && first !== null) {
    const { path, host = 'localhost' } = first as { path?: string; host?: string }
    return path ? undefined : host
  }
  if (Number.isNaN(Number(first))) return undefined
  return typeof second === 'string' ? second : 'localhost'
}

Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
  const host = hostIn(args)
  if (host === undefined || host === '127.0.0.1') return connect.apply(this, args)
  process.nextTick(() => this.destroy(new Error(`a host under test may reach only 127.0.0.1, not ${host}`)))
  return Object.assign(this, { connecting: true })
}
