import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { listFolder } from './list-folder'

test('a folder’s documentation is skipped, and its tables about licences are not', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'margin-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  mkdirSync(join(folder, 'licences'))
  const tables = ['licence.csv', 'licences/may.csv', 'license_plates.txt', 'readmeter.csv']
  const others = ['LICENSE.txt', 'README.txt', 'readme_first.txt', '_SUCCESS', '~$may.xlsx', '.hidden.csv']
  for (const name of [...tables, ...others]) writeFileSync(join(folder, name), 'a,b\n1,2\n')
  const listed = await listFolder(folder, 'folder')
  expect(listed.map(({ name }) => name).sort()).toEqual(tables)
})
