import { join } from 'node:path'
import { z } from 'zod'
import { listOf, mapping, Word } from '../config.ts'
import { messages } from '../locales/index.ts'
import { Flag, saying } from './manifest.ts'
import type { Skill } from './skill.ts'

export const samplesFileOf = (skill: Skill): string => join(skill.folder, 'samples.yaml')

const Sample = mapping({
  message: Word.optional(),
  /** Whether the message brings up this skill, or the name of the skill that it brings up. */
  trigger: z.union([Flag, Word]).default(true),
  action: Word.optional(),
  params: z.record(z.string(), z.unknown()).optional(),
  /** The workspace that the actions see: text by path. */
  files: z.record(z.string(), z.string()).default({}),
  output: listOf(Word).default([]),
  error: Word.optional(),
}).refine((sample) => sample.message !== undefined || runsActions(sample), saying(messages.expectedSample))
export type Sample = z.output<typeof Sample>

export const Samples: z.ZodType<Sample[]> = z.array(Sample).max(200)

export function runsActions(sample: { params?: object; action?: string; output: string[]; error?: string }): boolean {
  return sample.output.length > 0 || [sample.params, sample.action, sample.error].some(Boolean)
}
