import { expect, test } from 'vitest'
import { namedChoices, matchingIndices } from './choice'

const choices = [
  { value: 'prompt', label: 'Choose…', disabled: true },
  ...namedChoices(['TP53BP1', 'TP53', 'BRCA1']),
  { value: null, label: '(none)' }
]

test('a long list opens at its chosen one and "none", and leaves out its prompt', () => {
  expect(matchingIndices(choices, '', 3)).toEqual([3, 4, 1, 2])
})

test('a whole name comes before those that only contain it', () => {
  expect(matchingIndices(choices, ' tp53', 1)).toEqual([2, 1])
})
