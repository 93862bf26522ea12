// Loaded before a TypeScript action. Node wants the exact name of each imported file, but TypeScript sources
// commonly write `./util.js` or `./util` for `util.ts`.
import { registerHooks } from 'node:module'

registerHooks({
  resolve(specifier, context, nextResolve) {
    try {
      return nextResolve(specifier, context)
    } catch (error) {
      const guesses = [specifier.replace(/\.([cm]?)js$/, '.$1ts'), `${specifier}.ts`, `${specifier}/index.ts`]
      for (const guess of specifier.startsWith('.') ? guesses : []) {
        try {
          return nextResolve(guess, context)
        } catch {
          // The first error names what the script asked for.
        }
      }
      throw error
    }
  },
})
