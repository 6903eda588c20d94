import { expect, test } from 'vitest'
import * as version2 from './version-2-reading'
import { source, upgradeSource } from './version-3-reading'

test('version 2 may name an edition of the rules for reading, and the upgrade drops it', () => {
  const stored = { fileName: 'a.csv', options: { header: true, edition: 1 }, subset: false }
  const upgraded = source.parse(upgradeSource(version2.source.parse(stored)))
  expect(upgraded).toEqual({ ...stored, options: { header: true } })
})
