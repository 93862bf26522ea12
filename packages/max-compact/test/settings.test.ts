import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { boot, toolNames } from '@dsh-lean/testkit'
import { expect, test } from 'vitest'
import { bootWith, firstRequest, RESIDENT } from './support.ts'

const pathIn = (rig) => join(rig.home.dshHome, 'dsh-lean/web/max-compact.json')
const keptIn = (rig) => JSON.parse(readFileSync(pathIn(rig), 'utf8')).lazy.keep

test('two hosts that write at once lose nothing, nor does one that is killed among its writes', async () => {
  await using one = await bootWith({})
  await using two = await boot({ root: one.home.root })
  const sessions = [await one.open(), await two.open()]
  const names = Array.from({ length: 16 }, (_, index) => `tool_${index}`)
  await Promise.all(names.map((name, index) => sessions[index % 2].command(`/mc lazy keep ${name}`)))
  expect(keptIn(one).toSorted()).toEqual(names.toSorted())

  const confirmed = []
  const writes = names.map((name) =>
    sessions[1].command(`/mc lazy keep late_${name}`).then(() => confirmed.push(`late_${name}`)),
  )
  await Promise.any(writes)
  await two.host.stop('SIGKILL')
  await Promise.allSettled(writes)
  // As the killed host leaves it, if it did not happen to hold the lock.
  mkdirSync(`${pathIn(one)}.lock`, { recursive: true })
  await sessions[0].command('/mc lazy keep survivor')
  expect(keptIn(one)).toEqual(expect.arrayContaining([...names, ...confirmed, 'survivor']))
})

test('a file with a BOM and CRLF is read; one that cannot be is reported and left as it is', async () => {
  await using rig = await bootWith({})
  const session = await rig.open()
  await session.command('/mc lazy on')
  writeFileSync(pathIn(rig), `\uFEFF${readFileSync(pathIn(rig), 'utf8').replaceAll('\n', '\r\n')}`)
  expect(toolNames(await firstRequest(rig))).toEqual(RESIDENT)

  for (const broken of ['{ "version": 1, "lazy": ', '{ "version": 2 }', '{ "version": 1, "lazy": { "mode": 3 } }']) {
    writeFileSync(pathIn(rig), broken)
    expect(toolNames(await firstRequest(rig))).toHaveLength(25)
    expect(await session.command('/mc')).toContain(pathIn(rig))
    expect(await session.refusal('/mc on')).toContain('Nothing was saved')
    expect(readFileSync(pathIn(rig), 'utf8')).toBe(broken)
  }
})

test('settings of format 1 open whole', async () => {
  await using rig = await bootWith({})
  mkdirSync(join(pathIn(rig), '..'), { recursive: true })
  const stored = {
    version: 1,
    suspended: false,
    lazy: { enabled: true, mode: 'stable', keep: ['todo_*'], hide: ['glob'] },
    toolDiet: true,
    sectionDiet: true,
    sections: [{ name: 'tool:read', scope: ['all'], rule: 'shadow', text: 'Stored section.' }],
    prompt: { text: 'Stored layer.', file: '', scope: ['all'] },
    persona: { text: 'Stored persona.', scope: ['mine'] },
    promptProfiles: [{ text: 'Saved.', file: '', scope: ['subagents'], name: 'saved' }],
    presets: [{ id: 'mine', from: 'standard', name: 'Mine', rows: { 'tool-web': false } }],
  }
  await rig.restart({ meanwhile: () => writeFileSync(pathIn(rig), JSON.stringify(stored)) })
  expect((await firstRequest(rig, 'mine')).system).toMatch(/Stored persona[^]*Stored section[^]*Stored layer/)
  await (await rig.open()).command('/mc resume')
  expect(JSON.parse(readFileSync(pathIn(rig), 'utf8'))).toEqual(stored)
})
