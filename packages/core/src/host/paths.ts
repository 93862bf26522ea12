import { join } from 'node:path'
import type { Context } from './types.ts'

function profileOf(ctx: Context): Context['profileContext'] {
  const profile = ctx.get('profileContext')
  if (!profile) throw new Error('this host does not say where its home folder is')
  return profile
}

export function dshHome(ctx: Context): string {
  return profileOf(ctx).home
}

/** A path in the folder where the plugins keep this profile's data. */
export function dataPath(ctx: Context, ...parts: string[]): string {
  return join(dshHome(ctx), 'dsh-lean', profileOf(ctx).name, ...parts)
}
