import { inLocale, type Text } from './report.ts'

type Catalog = Record<string, string | ((...args: never[]) => string)>

/** Where a message takes a string it also takes another message, which it quotes in its own language. */
type Quotable<Args extends unknown[]> = {
  [Index in keyof Args]: string extends Args[Index] ? Args[Index] | Text : Args[Index]
}

export type Messages<English extends Catalog> = {
  readonly [Key in keyof English]: English[Key] extends (...args: infer Args) => string
    ? (...args: Quotable<Args>) => Text
    : Text
}

/** Joins a package's two catalogs, so that each message carries both languages and the page picks one. */
export function defineMessages<English extends Catalog>(en: English, zh: NoInfer<English>): Messages<English> {
  const message = (key: string, args: unknown[]): Text => ({
    en: fill(en[key], args, 'en'),
    zh: fill(zh[key], args, 'zh'),
  })
  const entries = Object.keys(en).map((key) => [
    key,
    typeof en[key] === 'string' ? message(key, []) : (...args: unknown[]) => message(key, args),
  ])
  return Object.fromEntries(entries) as Messages<English>
}

function fill(entry: Catalog[string] = '', args: unknown[], locale: string): string {
  if (typeof entry === 'string') return entry
  return entry(...(args.map((arg) => (isMessage(arg) ? inLocale(arg, locale) : arg)) as never[]))
}

function isMessage(value: unknown): value is Text {
  return typeof value === 'object' && value !== null && 'en' in value && 'zh' in value
}
