import type { Context } from './host/types.ts'
import { inLocale, joinText, type Text } from './report.ts'

/** A failure that the user can put right, told in their language. */
export class UserError extends Error {
  readonly text: Text

  constructor(...parts: Text[]) {
    const text = joinText(parts)
    super(inLocale(text, 'en'))
    this.text = text
  }
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** An error's message, in both languages if it has them. */
export function textOfError(error: unknown): Text {
  return error instanceof UserError ? error.text : causeOf(error)
}

/** Tells the user at the terminal too: a stock host gives its logger nowhere to print. */
export function logWarning(ctx: Context, message: string): void {
  ctx.logger.warn(message)
  console.warn(`[${ctx.fiber.name}] ${message}`)
}

const logged = new WeakMap<Context, Set<string>>()

/** Runs `work` inside a turn. If it throws, the turn goes on without it and the cause is logged once. */
export function contain<Result>(ctx: Context, work: () => Result): Result | undefined {
  try {
    return work()
  } catch (error) {
    const seen = logged.get(ctx) ?? new Set()
    if (!seen.has(causeOf(error))) logWarning(ctx, causeOf(error))
    logged.set(ctx, seen.add(causeOf(error)))
    return undefined
  }
}
