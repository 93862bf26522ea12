import type { WebPage } from '../browser.ts'

interface Session {
  sessionId: string
  running: boolean
  composerPhase: string
  nodes: unknown[]
}

interface Props {
  useSession(select: (session: Session) => unknown): unknown
  block?: { content?: unknown }
}

type View = (props: object) => unknown

interface Context {
  slots: { register(options: object, view: View): unknown }
}

interface Registration {
  factory(require: unknown): { apply(ctx: Context): unknown }
}

/** Runs in the page: gives a plugin's views the props of later hosts. */
function withLaterProps(registration: Registration): Registration {
  function later(view: View): View {
    return (given) => {
      const { session: _, ...props } = given as Props & { session?: Session }
      const session = props.useSession((whole) => whole) as Session
      const { sessionId, running, composerPhase, nodes } = session
      const lifecycle = { sessionId, running, blank: composerPhase === 'blank', promptAttempted: false }
      return view({
        ...props,
        ...(props.block && { phase: props.block.content ? 'result' : 'start' }),
        useSession: (select: (state: object) => unknown) => select(lifecycle),
        useChat: (select: (state: object) => unknown) => select({ legacy: { nodes } }),
      })
    }
  }
  function reshaped(ctx: Context): Context {
    const slots = new Proxy(ctx.slots, {
      get: (real, key) =>
        key === 'register'
          ? (options: object, view: View) => real.register(options, later(view))
          : (Reflect.get(real, key) as unknown),
    })
    return new Proxy(ctx, { get: (real, key) => (key === 'slots' ? slots : (Reflect.get(real, key) as unknown)) })
  }
  return {
    ...registration,
    factory(require) {
      const plugin = registration.factory(require)
      return { ...plugin, apply: (ctx) => plugin.apply(reshaped(ctx)) }
    },
  }
}

/** Reloads the page so that slots pass no `session`, whose transcript is behind `useChat`. Returns the bundles that it changed. */
export async function reshapePage({ page }: WebPage): Promise<string[]> {
  const bundles: string[] = []
  await page.route(/dsh-lean.*client\.js/, async (route) => {
    const response = await route.fetch()
    const load = `((plugin) => window.__ModuleLoader__.load((${String(withLaterProps)})(plugin)))`
    bundles.push(route.request().url())
    await route.fulfill({ response, body: (await response.text()).replace('window.__ModuleLoader__.load', () => load) })
  })
  await page.reload()
  return bundles
}
