import type { Document, YAMLMap } from 'yaml'
import { UserError } from './errors.ts'
import { messages } from './locales/index.ts'
import { didYouMean } from './nearest.ts'
import type { Text } from './report.ts'
import { loadYaml } from './yaml.ts'

/** A preset as its source plus edits, so that it follows upgrades of the source. */
export interface PresetRecipe {
  id: string
  from: string
  name?: Text
  description: Text
  /** Changes the source's rows in place. */
  edit(composition: Document): void
}

export interface PresetRow {
  id: string
  /** The id behind those of its groups: `planning/plan-mode`. */
  path: string
  plugin: string
  /** A string is the `!!js` condition under which the row is disabled. */
  enabled: boolean | string
  node: YAMLMap
}

/** Parses a composition. `!!js` values keep their tag in the document and become the loader's expression objects in `toJS()`. */
export function parseComposition(text: string): Document {
  const document = loadYaml().parseDocument(text, {
    customTags: [
      {
        tag: 'tag:yaml.org,2002:js',
        resolve: (source: string) => ({ __jsExpr: source }),
        identify: (value) => expressionOf(value) !== undefined,
        stringify: ({ value }) => JSON.stringify(expressionOf(value)),
      },
    ],
  })
  if (document.errors[0]) throw document.errors[0]
  return document
}

function expressionOf(value: unknown): string | undefined {
  return typeof value === 'object' && value !== null && '__jsExpr' in value ? String(value.__jsExpr) : undefined
}

/** Every row, each group before its members. */
export function listRows(composition: Document): PresetRow[] {
  const walk = (list: unknown, prefix: string): PresetRow[] =>
    ((list as { items?: YAMLMap[] } | undefined)?.items ?? []).flatMap((node) => {
      const plugin = String(node.get('name'))
      const id = node.has('id') ? String(node.get('id')) : plugin
      const disabled = node.get('disabled')
      const row = { id, path: prefix + id, plugin, enabled: expressionOf(disabled) ?? disabled !== true, node }
      return [row, ...(node.get('group') === true ? walk(node.get('config'), `${row.path}/`) : [])]
    })
  return walk(composition.contents, '')
}

/** Switches the row with this id or path, or flips it when `enabled` is omitted. Returns the row as it now is. */
export function setRowEnabled(composition: Document, name: string, enabled?: boolean): PresetRow {
  const rows = listRows(composition)
  const exact = rows.filter((row) => row.path === name)
  const [row, ...others] = exact.length > 0 ? exact : rows.filter(({ id }) => id === name)
  if (!row) {
    const ids = rows.map(({ id }) => id)
    throw new UserError(messages.noRow(name, didYouMean(name, ids)))
  }
  if (others.length > 0) {
    const paths = [row, ...others].map(({ path }) => path).join(', ')
    throw new UserError(messages.severalRows(name, paths))
  }
  if (enabled === undefined && typeof row.enabled === 'string') {
    throw new UserError(messages.conditionalRow(name, row.enabled))
  }
  const now = enabled ?? !row.enabled
  row.node.delete('disabled')
  if (!now) row.node.set('disabled', true)
  return { ...row, enabled: now }
}
