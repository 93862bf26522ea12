import { basename } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Context } from './types.ts'

export function dshHome(ctx: Context): string {
  const homePath = ctx.get('dshHomePath')
  if (!homePath) throw new Error('this host does not say where its home folder is')
  return homePath()
}

/** Later hosts name the profile, and may have no `ctx.root`. On early ones the loader's base is the profile's folder. */
export function profileName(ctx: Context): string {
  const profile = ctx.get('profileContext') as { name: string } | undefined
  if (profile) return profile.name
  return ctx.root.baseUrl === undefined ? 'default' : basename(fileURLToPath(ctx.root.baseUrl))
}
