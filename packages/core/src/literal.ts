import type { Prompt, Section } from './host/types.ts'

/**
 * Section or context text that reaches the model as typed. The host fails the turn on an unknown
 * `{{ x }}` but never rescans a variable's value, so such text travels as a variable.
 */
function literal(prompt: Prompt, text: string): string {
  if (!text.includes('{{')) return text
  const name = `dsh_lean_literal_${Object.keys(prompt.variables).length}`
  prompt.variables[name] = text
  return `{{${name}}}`
}

/** Gives a section this text, as typed. */
export function setText(prompt: Prompt, section: Section & { interpolate?: boolean }, text: string): void {
  section.text = section.interpolate === false ? text : literal(prompt, text)
}

/** A section's or context's text as the model will read it. */
export function resolveVariables(prompt: Prompt, text: string): string {
  return text.replace(/\{\{([a-z][a-z0-9_]*)\}\}/g, (reference, name: string) => prompt.variables[name] ?? reference)
}
