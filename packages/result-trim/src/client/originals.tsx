import type { ClientContext } from '@dsh-lean/core/internal/client'
import { type ComponentType, useMemo } from 'react'
import { recordOf, type ResultBlock } from '../record.ts'

interface RowProps {
  node: { data: { root: { content?: readonly ResultBlock[] } } }
}

function withOriginals(node: RowProps['node']): RowProps['node'] {
  const { root } = node.data
  if (!root.content?.some(recordOf)) return node
  const content = root.content.map((block) => ({ ...block, text: recordOf(block)?.original ?? block.text }))
  return { ...node, data: { ...node.data, root: { ...root, content } } }
}

/**
 * Has every tool's own card draw the original of a trimmed result. The host's row for a call owns the slot that the
 * cards go in, so a row registered in its place could not draw them; it is wrapped where it stands.
 */
export function showOriginals(ctx: ClientContext): void {
  // That row declares this slot, and so is registered by the time the slot exists.
  ctx.slots.inject('tool.call.toolview', () => {
    const entry = ctx.slots.entries('conversation.chat.node').find(({ options }) => options.key === 'tool-call')
    if (!entry) return () => {}
    const Row = entry.component as ComponentType<RowProps>
    function RowWithOriginals(props: RowProps) {
      return <Row {...props} node={useMemo(() => withOriginals(props.node), [props.node])} />
    }
    entry.component = RowWithOriginals
    return () => {
      if (entry.component === RowWithOriginals) entry.component = Row
    }
  })
}
