import { expect, test } from 'vitest'
import { describeStep } from './steps'

const titleOf = (condition: string) => describeStep({ kind: 'where', condition, keep: true }).title

test('a condition says “before” of a date, and not of a column that is named like one', () => {
  expect(titleOf('[day] < "2024-01-31"')).toBe('Keep the rows where day is before 2024-01-31')
  expect(titleOf('[2024-02] < [2024-01]')).toBe('Keep the rows where 2024-02 is under 2024-01')
})
