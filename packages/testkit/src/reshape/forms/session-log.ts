// `snapshotEvents()` for `events`, and the system text in messages and not in the request header.
import { hostClass, isPluginCalling, removeForPlugins, wrap } from '../patch.ts'

interface Session {
  requestHeader(): { system?: string } | undefined
  deriveMessages(): object[]
}

const session = await hostClass<Session>('dsh-session', 'Session')
const events = Object.getOwnPropertyDescriptor(session, 'events') as { get(this: Session): object[] }
const headerOf = Reflect.get(session, 'requestHeader')

Object.assign(session, {
  snapshotEvents(this: Session, from = 0) {
    return events.get.call(this).slice(from)
  },
})
removeForPlugins(session, 'events')

wrap(session, 'requestHeader', (read) => {
  const header = read()
  return header && isPluginCalling() ? { ...header, system: undefined } : header
})
wrap(session, 'deriveMessages', (derive, self) => {
  if (!isPluginCalling()) return derive()
  return [{ role: 'system', content: [{ type: 'text', text: headerOf.call(self)?.system ?? '' }] }, ...derive()]
})
