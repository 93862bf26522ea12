import { expect, onTestFinished, test } from 'vitest'
import { confine } from '../src/sandbox/confine.ts'
import { tempFolder } from './support.ts'

/** What the library and we would start on macOS. Nothing is run. */
async function onMacOs(network: boolean) {
  const { platform } = process
  Object.defineProperty(process, 'platform', { value: 'darwin' })
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: platform }))
  const [cwd, temp] = [tempFolder(), tempFolder()]
  const confinement = { read: [cwd], write: [], guarded: [], hidden: [`${cwd}/.git/index`], temp, cache: temp, network }
  const { argv } = await confine({ argv: ['/bin/true'], cwd, env: {} }, confinement)
  return { argv, temp, profile: argv[argv.indexOf('-p') + 1] ?? '' }
}

test.skipIf(process.platform === 'win32').each([false, true])(
  "on macOS a script gets its own temporary folder and not the library's, and TLS only with network: %s",
  async (network) => {
    const { argv, temp, profile } = await onMacOs(network)
    expect(argv.filter((word) => word.startsWith('TMPDIR='))).toEqual([`TMPDIR=${temp}`])
    const lastRuleOn = (path: string) => profile.split(/\n(?=\()/).findLast((rule) => rule.includes(`"${path}"`))
    expect(lastRuleOn('/private/tmp/claude')).toMatch(/^\(deny file-read\* file-write\*/)
    expect(lastRuleOn(temp)).toMatch(/^\(allow file-read\* file-write\*/)
    expect([profile.includes('(allow network*)'), profile.includes('com.apple.trustd.agent')]).toEqual([
      network,
      network,
    ])
  },
)
