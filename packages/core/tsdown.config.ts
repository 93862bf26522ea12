import { hostHalf } from '../../tsdown.base.ts'

export default [
  { ...hostHalf, entry: ['src/index.ts', 'src/internal.ts', 'src/messages.ts'] },
  {
    ...hostHalf,
    entry: { client: 'src/client/index.ts' },
    platform: 'neutral',
    deps: { neverBundle: [/^react(\/|$)/] },
  },
]
