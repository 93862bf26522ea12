export { inLocale, t, type Report, type Text } from '../report.ts'
export { type CommandViewProps, mountCommandCard } from './command-card.tsx'
export {
  CLIENT_SERVICES,
  callRpc,
  type ClientContext,
  type CommandNode,
  type ComposerProps,
  mountAtComposer,
  useRpc,
} from './host.tsx'
export { useSay } from './locale.ts'
export { Blocks, Card } from './report-view.tsx'
export { addStyles } from './styles.ts'
export { mountToolView, type ToolCall, toolViewOf, type ToolViewProps } from './tool-view.tsx'
