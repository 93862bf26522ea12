// The host takes one string for a command's description or a preset's name, and does not know the page's language.
// So each plugin's browser half reports it.

let reported: string | undefined

/** The language of the page that was opened last, and the system's until one is. */
export function uiLocale(): string {
  return reported ?? process.env.LC_ALL ?? process.env.LANG ?? 'en'
}

export function setUiLocale(locale: string): void {
  reported = locale
}
