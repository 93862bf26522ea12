import { readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join } from 'node:path'
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core'
import { PLUGINS, REPO_ROOT } from '@dsh-lean/testkit'
import { unpack } from '@publint/pack'
import { publint } from 'publint'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { PUBLISHED, tarballs } from '../src/tarballs.ts'

const HOSTS = '>=0.2.1-0'

/** Every way in which the built code names a package: `from`, `import`, `require`, `createRequire(…)` and lookups. */
const SPECIFIER =
  /(?:^(?:(?:import|export) .* from|import) |(?:\bimport|\brequire|\.meta\.url\)|\.meta\.resolve|findPackageJSON)\()"([^."][^"]*)"/gm

async function open(folder: string) {
  const [path] = await tarballs([folder])
  const bytes = new Uint8Array(readFileSync(path))
  const { files, rootDir } = await unpack(bytes)
  const texts = new Map(files.map(({ name, data }) => [name.slice(rootDir.length + 1), Buffer.from(data).toString()]))
  const packagesNamedIn = (pattern: RegExp) => {
    const specifiers = [...texts]
      .filter(([name]) => pattern.test(name))
      .flatMap(([, text]) => [...text.matchAll(SPECIFIER)].map((match) => match[1]))
    return new Set(specifiers.filter((name) => !isBuiltin(name)).map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)![0]))
  }
  return { bytes, texts, packagesNamedIn, manifest: JSON.parse(texts.get('package.json')!) }
}

const leaves = (value: unknown): unknown[] =>
  typeof value === 'object' && value !== null ? Object.values(value).flatMap(leaves) : [value]

describe.each(PUBLISHED)('the tarball of %s', async (folder) => {
  const { bytes, texts, packagesNamedIn, manifest } = await open(folder)

  test('is at most 150 kB', () => {
    expect(bytes.length).toBeLessThanOrEqual(150_000)
  })

  test('holds the licence, the manual and every file that its manifest names', () => {
    expect(manifest).toMatchObject({ name: `@dsh-lean/${folder}`, license: 'MIT', types: './dist/index.d.ts' })
    expect(texts.get('LICENSE')).toBe(readFileSync(join(REPO_ROOT, 'LICENSE'), 'utf8'))
    const exported = leaves(manifest.exports).flatMap((path) =>
      path.includes('*') ? ['en', 'zh'].map((language) => path.replace('*', language)) : path,
    )
    const named = ['./README.md', manifest.types, ...exported]
    expect(named.filter((path) => !texts.has(path.slice(2)))).toEqual([])
  })

  test('depends on just what its code loads, and on the host only as an optional peer', () => {
    const dependencies = new Set(Object.keys(manifest.dependencies))
    const peers = new Set(Object.keys(manifest.peerDependencies))
    expect(packagesNamedIn(/^dist\/.*\.js$/).difference(peers)).toEqual(dependencies)
    expect(packagesNamedIn(/^dist\/.*\.(js|d\.ts)$/).difference(dependencies)).toEqual(peers)
    // A second copy of the host's packages breaks every tool call.
    expect([...dependencies].filter((name) => /^@(deepseek-ai|dsh-lean)\//.test(name))).toEqual([])
    for (const name of peers) expect(manifest.peerDependenciesMeta[name]).toEqual({ optional: true })
  })

  test('passes publint', async () => {
    const { messages } = await publint({ pack: { tarball: bytes.buffer }, level: 'warning' })
    expect(messages).toEqual([])
  })

  test('passes attw as an ES module', async () => {
    // `./client` is a script that the host serves to its page. Nothing imports it.
    const result = await checkPackage(createPackageFromTarballData(bytes), {
      excludeEntrypoints: ['./client', './icon'],
    })
    if (!result.types) throw new Error('it has no types')
    // What attw's `esm-only` profile leaves out.
    const problems = result.problems.filter(
      (problem) => !('resolutionKind' in problem && ['node10', 'node16-cjs'].includes(problem.resolutionKind)),
    )
    expect(problems).toEqual([])
  })
})

test.each(PLUGINS)('%s declares itself to the host and to npm search', async (folder) => {
  const { texts, packagesNamedIn, manifest } = await open(folder)
  expect(manifest).toMatchObject({
    keywords: expect.arrayContaining(['dsh-plugin']),
    engines: { dsh: HOSTS },
    dsh: { bundle: { patch: './cordis.patch.yml' }, client: { platform: 'web' } },
    exports: {
      './client': './dist/client.cjs',
      './icon': './icon.svg',
      './locale/*.json': './locale/*.json',
      './package.json': './package.json',
    },
  })
  expect(parse(texts.get('cordis.patch.yml')!)).toMatchObject([{ insert: [{ id: folder, name: manifest.name }] }])
  const hostPeers = Object.entries(manifest.peerDependencies).filter(([name]) => name.startsWith('@deepseek-ai/dsh'))
  expect(hostPeers.filter(([, range]) => range !== HOSTS)).toEqual([])
  // The page has no other module to give.
  expect(packagesNamedIn(/^dist\/client\.cjs$/)).toEqual(new Set(['react']))
})
