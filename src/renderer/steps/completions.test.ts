import { expect, test } from 'vitest'
import { completionsAt } from './completions'

const columns = ['net income', 'income', 'kg [dry]', 'minutes'].map((name) => ({ name, type: 'number' }))

test.each([
  ['1 + [inc|', ['1 + [income]', '1 + [net income]']],
  ['[net i|] / 2', ['[net income] / 2']],
  ['[income] * kg|', ['[income] * [kg [dry]]]']],
  ['mi|', ['[minutes]', 'MIN(', 'MID(']],
  ['[income]|', []],
  ['[income] = "inc|', []],
  ['1e|', []]
])('%s', (typed, texts) =>
  expect(completionsAt(typed.replace('|', ''), typed.indexOf('|'), columns).map(({ text }) => text)).toEqual(
    texts
  )
)
