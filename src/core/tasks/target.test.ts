import { expect, test } from 'vitest'
import { tableOf } from '../pipeline/testing/tables'
import { readTarget } from './tasks'

const read = (y: (string | number | null)[], given = {}) =>
  readTarget(tableOf({ y }), { target: 'y', task: null, positive: null, ...given })
const upTo = (count: number) => Array.from({ length: count }, (_, value) => value)

test('the positive class is the choice, else yes, true or 1, else the rarer', () => {
  expect(read(['a', 'b', 'b'], { positive: 'B' })).toMatchObject({ classes: ['a', 'b'] })
  expect(read(['YES', 'YES', 'zero'])).toMatchObject({ classes: ['zero', 'YES'] })
  expect(read([1, 1, 2])).toMatchObject({ classes: ['2', '1'] })
  expect(read([1, 1, 2], { positive: '2.0' })).toMatchObject({ classes: ['1', '2'] })
  expect(read(['a', 'b', 'b'])).toMatchObject({ classes: ['b', 'a'], labels: Int32Array.of(1, 0, 0) })
})

test('whole numbers with at most ten values are classes', () => {
  expect([upTo(10), upTo(11), [0.5, 1]].map((y) => read(y).task)).toEqual(['classify', 'regress', 'regress'])
})

test('rows with no target are left out', () => {
  expect([...read(['a', null, 'b']).rows]).toEqual([0, 2])
  expect([...read([0.5, null, 1]).rows]).toEqual([0, 2])
})

test('a target that cannot be learnt is refused with its cause', () => {
  expect(() => read(['a', 'a', null])).toThrow(/only one class, “a”/)
  expect(() => read([null, null])).toThrow(/empty/)
  expect(() => read(['a', 'b'], { task: 'regress' })).toThrow(/needs numbers/)
  expect(() => read(['a', 'b'], { positive: 'c' })).toThrow(/no class “c”/)
  expect(() => read(upTo(300), { task: 'classify' })).toThrow(/300 classes.*regression/)
})
