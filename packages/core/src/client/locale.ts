import { createContext, useContext } from 'react'
import { inLocale, type Text } from '../report.ts'

export const Locale: React.Context<string> = createContext('en')

/** Puts a text in the language that the host's UI is in. */
export function useSay(): (text: Text) => string {
  const locale = useContext(Locale)
  return (text) => inLocale(text, locale)
}
