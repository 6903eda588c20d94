import { expect, test } from 'vitest'
import { safeFileName } from './file-name'

test.each([
  ['Q1: a/b?.csv', 'Q1- a-b-.csv'],
  ['..\\up.csv', '-up.csv'],
  ['con.csv', 'con_.csv'],
  ['AUX .2024.csv', 'AUX_ .2024.csv'],
  ['lpt1', 'lpt1_'],
  ['concrete.csv', 'concrete.csv'],
  ['notes. ', 'notes'],
  [`${'😀'.repeat(99)}.csv`, `${'😀'.repeat(60)}.csv`]
])('“%s” is suggested as “%s”', (name, safe) => expect(safeFileName(name)).toBe(safe))
