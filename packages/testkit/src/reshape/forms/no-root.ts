// `ctx.root` throws, and the launcher provides `profileContext`.
import { isPluginCalling, onBoot } from '../patch.ts'

onBoot((root) => {
  root.provide('profileContext', { name: process.argv[process.argv.indexOf('--profile') + 1] })
  Object.defineProperty(root, 'root', {
    get() {
      if (isPluginCalling()) throw new Error('cannot get property "root" without inject')
      return root
    },
  })
})
