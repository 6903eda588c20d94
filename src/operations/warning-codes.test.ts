import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { warningCodes } from '#core/warning-codes'

const codes = Object.values(warningCodes).flat().toSorted()

test('the reference lists exactly the codes that exist', () => {
  const section = readFileSync('docs/reference/json.md', 'utf8')
    .split('## Warning codes')[1]
    .split('\n## ')[0]
  const tableRows = section.split('\n').filter((line) => line.startsWith('|'))
  const listed = [...tableRows.join().matchAll(/`([^`]+)`/g)].map(([, code]) => code)
  expect(listed.toSorted()).toEqual(codes)
})

test('every code occurs in the source, outside the list of codes', () => {
  const source = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts') && !/\.test\.ts$|warning-codes/.test(path))
    .map((path) => readFileSync(join('src', path), 'utf8'))
    .join()
  expect(codes.filter((code) => !source.includes(`'${code}'`))).toEqual([])
})
