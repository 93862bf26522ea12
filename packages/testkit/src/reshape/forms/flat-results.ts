// A tool result is a message of its own role, not a block inside a user message.
import { forPlugins, hostClass } from '../patch.ts'

interface Event {
  type: string
  data: { message: { content: [object] } }
}

forPlugins<Event[]>(await hostClass('dsh-session', 'Session'), 'events', (events) =>
  events.map((event) =>
    event.type === 'tool/result'
      ? { ...event, data: { ...event.data, message: { ...event.data.message.content[0], role: 'tool' } } }
      : event,
  ),
)
