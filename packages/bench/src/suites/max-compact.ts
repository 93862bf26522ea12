import type { Figure } from '../figures.ts'
import { overheads } from '../max-compact/overhead.ts'
import { recall } from '../max-compact/recall.ts'
import { longSession } from '../max-compact/session.ts'
import { speed } from '../max-compact/speed.ts'

export async function* measure(): AsyncGenerator<Figure> {
  for (const part of [overheads, longSession, recall, speed]) yield* part()
}
