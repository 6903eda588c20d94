import { expect, test } from 'vitest'
import { withColumnRenamed } from './rename'

test.each([
  ['[max] * 2 + max', '[top [1]]] * 2 + [top [1]]]'],
  ['MAX([ Max ], [maximum])', 'MAX([top [1]]], [maximum])'],
  ['-(max)%', '-([top [1]]])%'],
  ['IF([plan] = "max", [@max], 0)', 'IF([plan] = "max", [top [1]]], 0)']
])('%s follows a renamed column', (text, expected) => {
  expect(withColumnRenamed(text, { from: 'max', to: 'top [1]' }, ['max', 'maximum', 'plan'])).toBe(expected)
})
