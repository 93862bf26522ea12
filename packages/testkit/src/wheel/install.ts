// The makers of DSH ship the whole host in a Python wheel, as one executable. Tests preload modules into the host
// and read its source, so its files are taken out of that executable and run on Node.
import { execFile } from 'node:child_process'
import { chmodSync, cpSync, existsSync, globSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { writeFiles } from '../files.ts'

export const DSH_VERSION = '0.2.1-rc.2'

const WHEEL = 'deepseek-harness-runtime-bin==0.2.1rc2'
const SHA256 = {
  'linux-x64': '0a0a4eb85a22cd9339972e6a5ced77a27ec791353a5b220e3e10b8cdbbdeca39',
  'linux-arm64': '71ed869e3e9a0e3ea398521730889d2d7e154767834165f1553755818e3f2a78',
  'darwin-x64': '80614eee24916ce97d692baf8aed3ba146ed00fc2155d266cb0ede98d9354139',
  'darwin-arm64': '96a173abd14141d5328a78791b69729cbfe22fa3e9daf1dc2600d0daa4d6bb28',
  'win32-x64': 'd38c18f5117859feedaaa791a0eea37b8644bc187118e7e6f3afa231a5381cb7',
}

/** Not under the checkout, which may be in /tmp: the host's sandbox hides that folder from the processes it starts. */
export const CACHE: string = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'dsh-lean')
const FOLDER = join(CACHE, `dsh-${DSH_VERSION}`)

/** The host's entry script, which exists once `installHost` has run. */
export const DSH_BIN: string = join(FOLDER, 'node_modules/@deepseek-ai/dsh/lib/bin.js')

const run = promisify(execFile)

/** Fetches and unpacks the host, unless an earlier run did. */
export async function installHost(): Promise<void> {
  if (existsSync(DSH_BIN)) return
  const python = await findPython()
  console.log(`Fetching DSH ${DSH_VERSION} into ${FOLDER}…`)
  mkdirSync(CACHE, { recursive: true })
  const scratch = mkdtempSync(join(CACHE, 'unpacking-'))
  try {
    await download(python, scratch)
    const host = await unpack(scratch)
    if (!existsSync(DSH_BIN)) renameSync(host, FOLDER)
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
  }
}

async function findPython(): Promise<string> {
  for (const name of ['python3', 'python', 'py']) {
    if (await run(name, ['-m', 'pip', '--version']).catch(() => undefined)) return name
  }
  throw new Error(
    `DSH ${DSH_VERSION} is fetched with pip, and there is no Python 3 with pip on the PATH. Install both.`,
  )
}

async function download(python: string, scratch: string): Promise<void> {
  const hashes = Object.values(SHA256).map((hash) => `--hash=sha256:${hash}`)
  writeFiles(scratch, { 'requirements.txt': `${WHEEL} ${hashes.join(' ')}\n` })
  const options = ['--no-deps', '--only-binary=:all:', '--require-hashes', '--requirement=requirements.txt']
  await run(python, ['-m', 'pip', 'download', ...options], { cwd: scratch })
  await run(python, ['-m', 'zipfile', '--extract', onlyFile(scratch, '*.whl'), 'wheel'], { cwd: scratch })
}

async function unpack(scratch: string): Promise<string> {
  const [host, home] = [join(scratch, 'host'), join(scratch, 'home')]
  const suffix = process.platform === 'win32' ? '.exe' : ''
  const runtime = (name: string) => onlyFile(scratch, `wheel/*/runtime/deepseek-harness-sdk-runtime-${name}${suffix}`)
  const [executable, ripgrep] = [runtime('*64'), runtime('*-rg')]
  for (const program of [executable, ripgrep]) chmodSync(program, 0o755)

  // Only code inside the executable can read its files, so it is started on a profile whose one plugin copies them.
  cpSync(join(import.meta.dirname, 'copy-out.mjs'), join(home, 'profiles/unpack/copy-out.mjs'))
  writeFiles(join(home, 'profiles/unpack'), {
    'package.json': JSON.stringify({ dsh: { profile: { bundles: [] } } }),
    'cordis.patch.yml': JSON.stringify([{ insert: [{ id: 'copy', name: './copy-out.mjs', config: { to: host } }] }]),
  })
  await run(executable, ['--profile', 'unpack'], { env: { ...process.env, DSH_HOME: home, TMPDIR: scratch } })

  // The wheel keeps ripgrep beside the executable, and one package where the workspace API cannot resolve it.
  const modules = join(host, 'node_modules')
  cpSync(ripgrep, join(modules, `@vscode/ripgrep-${process.platform}-${process.arch}/bin/rg${suffix}`))
  const picker = '@deepseek-ai/dsh-host-directory-picker'
  cpSync(dirname(onlyFile(modules, `**/${picker}/package.json`)), join(modules, picker), { recursive: true })
  return host
}

function onlyFile(folder: string, pattern: string): string {
  const [found] = globSync(pattern, { cwd: folder })
  if (found === undefined) throw new Error(`The DSH wheel has no ${pattern}.`)
  return join(folder, found)
}
