export const NAME: RegExp = /^[A-Za-z0-9]+([._-][A-Za-z0-9]+)*$/
export const MAX_NAME_LENGTH = 64

/** The spelling that the host accepts: `projectA.daily-report` is `projecta-daily-report`. */
export function aliasOf(name: string): string {
  return name.trim().toLowerCase().replace(/[._]/g, '-')
}

/** Whether `selector` is the skill's name or its first words. With a `*` at the end it may stop in mid-word. */
export function selects(selector: string, alias: string): boolean {
  const start = aliasOf(selector)
  if (start.endsWith('*')) return alias.startsWith(start.slice(0, -1))
  return alias === start || alias.startsWith(start.endsWith('-') ? start : `${start}-`)
}
