import { createRequire } from 'node:module'
import type * as Yaml from 'yaml'
import type { Document, YAMLMap } from 'yaml'
import { UserError } from './errors.ts'
import { didYouMean } from './nearest.ts'
import { t } from './report.ts'

/** A preset as its source plus edits, so that it follows upgrades of the source. */
export interface PresetRecipe {
  id: string
  from: string
  name?: string
  /** The source's own when omitted. */
  description?: string
  /** Stands for what `edit` does. While it and the source stay the same, installing again parses nothing. */
  revision?: string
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

/** Loaded on first use, and without waiting: a step cannot wait to learn what its preset holds. */
export const loadYaml = (): typeof Yaml => createRequire(import.meta.url)('yaml') as typeof Yaml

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
    throw new UserError(t(`There is no row "${name}".`, `没有名为“${name}”的行。`), didYouMean(name, ids))
  }
  if (others.length > 0) {
    const paths = [row, ...others].map(({ path }) => path).join(', ')
    throw new UserError(
      t(`Several rows are called "${name}". Name one of: `, `有多行名为“${name}”，请指定其一：`),
      paths,
    )
  }
  if (enabled === undefined && typeof row.enabled === 'string') {
    throw new UserError(
      t(
        `"${name}" is off when ${row.enabled}. Say on or off.`,
        `“${name}”在 ${row.enabled} 时关闭，请写明 on 或 off。`,
      ),
    )
  }
  const now = enabled ?? !row.enabled
  row.node.delete('disabled')
  if (!now) row.node.set('disabled', true)
  return { ...row, enabled: now }
}
